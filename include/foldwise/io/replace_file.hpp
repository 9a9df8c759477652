// Writing one file whole.
#pragma once

#include <filesystem>
#include <foldwise/core/error.hpp>
#include <foldwise/io/detail/system_files.hpp>
#include <random>
#include <string>
#include <string_view>
#include <system_error>
#include <utility>

namespace foldwise {

namespace detail {

[[nodiscard]] inline std::string shown_path(const std::filesystem::path& path) { return printable(path.string()); }

/// `state` is a sentence on what has become of the earlier files.
[[noreturn]] inline void refuse_to_write(const std::filesystem::path& path, const std::error_code& error,
                                         std::string_view state) {
  refuse({.code = "cannot_write"}, "cannot write ", shown_path(path), ": ", error.message(),
         error == std::errc::file_too_large ? "; raise the limit on the size of a file (ulimit -f). "
                                            : "; check that the folder exists, may be written to and has room. ",
         state);
}

/// The file that a write to `given` would reach, through any links. It need not exist.
[[nodiscard]] inline std::filesystem::path file_to_replace(const std::filesystem::path& given) {
  namespace fs = std::filesystem;
  if (!given.has_filename() || (fs::exists(given) && !fs::is_regular_file(given)))
    refuse({.code = "not_a_file"}, "cannot write ", shown_path(given), ": it is a folder or a device; name a file");
  fs::path path = given;
  while (fs::is_symlink(path)) path = path.parent_path() / fs::read_symlink(path);  // `exists` throws on a loop
  return path;
}

/// A file that is written beside its place. It is removed unless it has been moved there.
class Draft {
 public:
  explicit Draft(std::filesystem::path path) : path_(std::move(path)) {}
  Draft(const Draft&) = delete;
  Draft& operator=(const Draft&) = delete;
  ~Draft() {
    std::error_code ignored;
    std::filesystem::remove(path_, ignored);
  }

  [[nodiscard]] const std::filesystem::path& path() const { return path_; }

 private:
  std::filesystem::path path_;
};

/// The last step of a write. A failure here must not say that the earlier file is unchanged.
inline void sync_replaced_file(const std::filesystem::path& path) try {
  sync_folder(path.parent_path());
} catch (const std::filesystem::filesystem_error& error) {
  refuse({.code = "write_unfinished"}, shown_path(path),
         " was written, but may not be on disk yet: ", error.code().message(), "; check the disk, and write it again");
}

}  // namespace detail

/// Writes the file, whatever was there before, and syncs it to disk. At every instant it is the old one or the new.
inline void replace_file(const std::filesystem::path& path, std::string_view text) try {
  const std::filesystem::path target = detail::file_to_replace(path);
  const detail::Draft draft(std::filesystem::path(target) += detail::concat('.', std::random_device{}(), ".part"));
  detail::write_synced(draft.path(), text, target);
  std::filesystem::rename(draft.path(), target);
  detail::sync_replaced_file(target);
} catch (const std::filesystem::filesystem_error& error) {
  detail::refuse_to_write(path, error.code(), "Any earlier file is unchanged");
}

}  // namespace foldwise
