#pragma once

#include <filesystem>
#include <foldwise/core/error.hpp>
#include <fstream>
#include <random>
#include <string_view>
#include <system_error>
#include <utility>
#include <vector>

namespace foldwise {

/// Files that take the place of earlier ones only when all have been written in full. Each is written beside its path,
/// and `commit` renames them. Drafts that were not committed are removed.
class FileSet {
 public:
  FileSet() = default;
  FileSet(const FileSet&) = delete;
  FileSet& operator=(const FileSet&) = delete;

  ~FileSet() {
    std::error_code error;
    for (const auto& [draft, path] : drafts_) std::filesystem::remove(draft, error);
  }

  void add(const std::filesystem::path& given, std::string_view text) {
    namespace fs = std::filesystem;
    std::error_code error;
    const fs::path path = fs::is_symlink(given, error) ? fs::weakly_canonical(given, error) : given;
    const fs::file_status earlier = fs::status(path, error);
    if (fs::exists(earlier) && !fs::is_regular_file(earlier))
      detail::refuse("cannot write ", detail::printable(given.string()), ": it is a folder or a device; name a file");
    fs::path draft = path;
    draft += detail::concat('.', std::random_device{}(), ".part");
    drafts_.emplace_back(draft, path);
    std::ofstream file(draft, std::ios::binary);
    if (file && fs::exists(earlier)) fs::permissions(draft, earlier.permissions(), error);
    file.write(text.data(), static_cast<std::streamsize>(text.size()));
    file.close();
    if (!file) fail(given);
  }

  void commit() {
    std::error_code error;
    for (const auto& [draft, path] : drafts_) {
      std::filesystem::rename(draft, path, error);
      if (error) fail(path);
    }
    drafts_.clear();
  }

 private:
  [[noreturn]] static void fail(const std::filesystem::path& path) {
    detail::refuse("cannot write ", detail::printable(path.string()),
                   "; check that its folder exists, may be written to and has room. Any earlier file is unchanged");
  }

  std::vector<std::pair<std::filesystem::path, std::filesystem::path>> drafts_;
};

inline void replace_file(const std::filesystem::path& path, std::string_view text) {
  FileSet file;
  file.add(path, text);
  file.commit();
}

}  // namespace foldwise
