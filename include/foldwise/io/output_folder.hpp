// The files of one run, in a folder that may hold a user's files too. It needs nlohmann/json.
#pragma once

#include <filesystem>
#include <foldwise/io/detail/file_record.hpp>
#include <foldwise/io/detail/output_checks.hpp>
#include <foldwise/io/detail/unrecorded_results.hpp>
#include <foldwise/io/file_set.hpp>
#include <optional>
#include <set>
#include <string>
#include <utility>
#include <vector>

namespace foldwise {

/// A run replaces or removes only the files that an earlier run provably wrote, unchanged since, and never an input.
/// The proof is a hidden record, `.foldwise-files`. While the object lives, a second one on the folder is refused.
class OutputFolder {
  using Path = std::filesystem::path;
  using Names = std::set<std::string>;
  using Failure = std::filesystem::filesystem_error;

 public:
  /// Makes the folder, locks it, and tidies up after a run that was killed.
  explicit OutputFolder(Path folder, std::vector<Path> inputs = {})
      : folder_(std::move(folder)), inputs_(std::move(inputs)), files_(folder_), lock_(made_and_locked(folder_)) {
    try {
      files_.settle();
    } catch (const Failure& error) {
      detail::refuse_to_write(folder_, error.code(), "No new file was written");
    }
  }

  [[nodiscard]] const Path& path() const { return folder_; }

  /// Refuses now, before any long work, what `write` would refuse for files of these names.
  void check(const Names& names) const try {
    static_cast<void>(files_to_replace(names));
  } catch (const Failure& error) {
    detail::refuse_to_write(folder_, error.code(), unchanged);
  }

  /// Puts these files in the place of all the earlier run's, in one step. They are on disk when this returns.
  void write(std::vector<NamedText> files) const {
    detail::FileRecord record;
    for (const auto& [name, text] : files) {
      require_inner(name);
      record.add(name, text);
    }
    const Names names = record.names();
    if (names.size() != files.size()) detail::refuse({.code = "bad_value"}, "two files have one name; rename one");
    files.push_back({record_name, record.text()});
    try {
      files_.settle();
      files_.stage(files);
      files_.commit(files_to_replace(names));
    } catch (const Failure& error) {
      detail::refuse_to_write(folder_, error.code(),
                              settled() ? unchanged : "The earlier files are kept" + unsettled());
    } catch (...) {
      static_cast<void>(settled());
      throw;
    }
    try {
      files_.settle();
    } catch (const Failure& error) {
      detail::refuse({.code = "write_unfinished"}, "writing to ", detail::shown_path(folder_),
                     " did not finish: ", error.code().message(),
                     "; check the disk. The new files have replaced the earlier ones", unsettled());
    }
  }

 private:
  static constexpr const char* record_name = ".foldwise-files";
  static constexpr const char* unchanged = "Any earlier files are unchanged";

  [[nodiscard]] static detail::FileLock made_and_locked(const Path& folder) try {
    if (exists(folder) && !is_directory(folder))
      detail::refuse({.code = "not_a_folder"}, detail::shown_path(folder),
                     " is a file; name a folder for the results (`out`)");
    detail::create_synced_folder(folder);
    return detail::lock_output(folder, folder / ".foldwise-lock");
  } catch (const Failure& error) {
    detail::refuse_to_write(folder, error.code(), unchanged);
  }

  static void require_inner(const std::string& name) {
    if (!detail::is_inner_name(name))
      detail::refuse_value("the name of a file", detail::quote(name),
                           "be a plain path inside the folder, and not hidden");
  }

  [[nodiscard]] bool settled() const try {
    files_.settle();
    return true;
  } catch (const Failure&) {
    return false;
  }

  [[nodiscard]] std::string unsettled() const {
    return ", but some may be in " + detail::shown_path(files_.hidden_folder()) +
           " until the next run to this folder puts them in place";
  }

  /// The first of the name's folders that is a file or a link. A link may lead out of the folder, or off its disk.
  [[nodiscard]] std::optional<Path> blocked_folder(const std::string& name) const {
    Path path = folder_;
    for (const Path& part : Path(name).parent_path())
      if (const auto status = symlink_status(path /= part); exists(status) && !is_directory(status)) return path;
    return std::nullopt;
  }

  /// The earlier run's files that are still as it wrote them, with its record.
  [[nodiscard]] Names proved_files() const {
    const std::optional<detail::FileRecord> record = detail::FileRecord::read(folder_ / record_name);
    Names proved = record ? record->names() : detail::UnrecordedResults::proved_in(folder_);
    std::erase_if(proved, [&](const std::string& name) {
      return !detail::is_inner_name(name) || blocked_folder(name) || (record && !record->proves(name, folder_ / name));
    });
    if (record) proved.insert(record_name);
    return proved;
  }

  /// Refuses if any of them is an input, or if any other file has one of the new `names`.
  [[nodiscard]] Names files_to_replace(Names names) const {
    for (const std::string& name : names) require_inner(name);
    Names proved = proved_files();
    names.insert(proved.begin(), proved.end());
    names.insert(record_name);
    Names in_the_way;
    for (const std::string& name : names) {
      const Path path = folder_ / name;
      detail::require_no_input(path, inputs_);
      if (const std::optional<Path> blocked = blocked_folder(name)) {
        in_the_way.insert(blocked->string());
      } else if (!proved.contains(name) && !files_.is_vacant(name)) {
        in_the_way.insert(path.string());
      } else if (exists(path.parent_path())) {
        detail::require_writable(path.parent_path());
      }
    }
    if (!in_the_way.empty()) detail::refuse_files_in_the_way({in_the_way.begin(), in_the_way.end()});
    return proved;
  }

  Path folder_;
  std::vector<Path> inputs_;
  detail::FileSet files_;
  detail::FileLock lock_;
};

}  // namespace foldwise
