#pragma once

#include <filesystem>
#include <foldwise/core/error.hpp>
#include <fstream>
#include <random>
#include <string_view>
#include <system_error>

namespace foldwise {

/// Writes a file beside `path` and then renames it, so that a failure leaves any earlier file whole.
inline void replace_file(const std::filesystem::path& given, std::string_view text) {
  namespace fs = std::filesystem;
  std::error_code error;
  const fs::path path = fs::is_symlink(given, error) ? fs::weakly_canonical(given, error) : given;
  const fs::file_status earlier = fs::status(path, error);
  if (fs::exists(earlier) && !fs::is_regular_file(earlier))
    detail::refuse("cannot write ", detail::printable(given.string()), ": it is a folder or a device; name a file");
  fs::path draft = path;
  draft += detail::concat('.', std::random_device{}(), ".part");
  std::ofstream file(draft, std::ios::binary);
  if (file && fs::exists(earlier)) fs::permissions(draft, earlier.permissions(), error);
  file.write(text.data(), static_cast<std::streamsize>(text.size()));
  file.close();
  if (file) fs::rename(draft, path, error);
  if (file && !error) return;
  fs::remove(draft, error);
  detail::refuse("cannot write ", detail::printable(given.string()),
                 "; check that its folder exists, may be written to and has room. Any earlier file is unchanged");
}

}  // namespace foldwise
