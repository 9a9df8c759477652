// What <filesystem> lacks: syncing and locking. These are the only calls to the operating system in writing files.
// Failures are thrown as `std::filesystem::filesystem_error`.
#pragma once

#include <algorithm>
#include <cerrno>
#include <cstddef>
#include <fcntl.h>
#include <filesystem>
#include <string_view>
#include <sys/stat.h>
#include <system_error>
#include <utility>

#ifdef _WIN32
#include <io.h>
#include <share.h>
#else
#include <sys/file.h>
#include <sys/resource.h>
#include <unistd.h>
#endif

namespace foldwise::detail {

[[noreturn]] inline void throw_file_error(const std::filesystem::path& path, int number) {
  throw std::filesystem::filesystem_error("foldwise", path, std::error_code(number, std::generic_category()));
}

#ifdef _WIN32

/// A link to a folder needs a privilege here, and cannot be replaced in one step.
inline constexpr bool system_swaps_links = false;

inline int close_file(int file) { return ::_close(file); }
inline int sync_file(int file) { return ::_commit(file); }
inline std::ptrdiff_t write_some(int file, std::string_view text) {
  return ::_write(file, text.data(), static_cast<unsigned>(std::min<std::size_t>(text.size(), 1U << 30U)));
}

inline int open_file(const std::filesystem::path& path, int flags) {
  int file = -1;
  errno = ::_wsopen_s(&file, path.c_str(), flags | _O_BINARY | _O_NOINHERIT, _SH_DENYRW, _S_IREAD | _S_IWRITE);
  return file;
}

#else

inline constexpr bool system_swaps_links = true;

inline int close_file(int file) { return ::close(file); }
inline int sync_file(int file) { return ::fsync(file); }
inline std::ptrdiff_t write_some(int file, std::string_view text) {
  return ::write(file, text.data(), std::min<std::size_t>(text.size(), 1U << 30U));
}

inline int open_file(const std::filesystem::path& path, int flags) {
  return ::open(path.c_str(), flags | O_CLOEXEC, 0666);
}

#endif

/// Owns a descriptor, which is negative if there is none.
class OpenFile {
 public:
  explicit OpenFile(int descriptor = -1) : descriptor_(descriptor) {}
  OpenFile(OpenFile&& other) noexcept : descriptor_(other.release()) {}
  OpenFile& operator=(OpenFile&&) = delete;
  ~OpenFile() {
    if (is_open()) close_file(descriptor_);
  }

  [[nodiscard]] bool is_open() const { return descriptor_ >= 0; }
  [[nodiscard]] int get() const { return descriptor_; }
  [[nodiscard]] int release() noexcept { return std::exchange(descriptor_, -1); }

 private:
  int descriptor_;
};

#ifdef _WIN32

/// Windows cannot sync a folder's names through its C library, and has no limit on a process's files.
inline void sync_folder(const std::filesystem::path& /*folder*/) {}
inline void require_writable(const std::filesystem::path& /*folder*/) {}
inline bool passes_size_limit(std::size_t /*bytes*/) { return false; }

/// No other process can open the file, and it goes when it is closed.
inline OpenFile open_locked(const std::filesystem::path& path) {
  OpenFile file(open_file(path, _O_RDWR | _O_CREAT | _O_TEMPORARY));
  if (const int number = errno; !file.is_open() && !(number == EACCES && std::filesystem::exists(path)))
    throw_file_error(path, number);
  return file;
}

#else

/// Puts the folder's list of names on disk, unless the folder may not be read or its file system cannot.
inline void sync_folder(const std::filesystem::path& folder) {
  const OpenFile file(open_file(folder.empty() ? "." : folder, O_RDONLY));
  if (file.is_open() ? sync_file(file.get()) != 0 && errno != EINVAL && errno != ENOTSUP : errno != EACCES)
    throw_file_error(folder, errno);
}

inline void require_writable(const std::filesystem::path& folder) {
  if (::access(folder.c_str(), W_OK | X_OK) != 0) throw_file_error(folder, errno);
}

/// A write past the limit raises SIGXFSZ, which would end the host.
inline bool passes_size_limit(std::size_t bytes) {
  rlimit limit{};
  return ::getrlimit(RLIMIT_FSIZE, &limit) == 0 && limit.rlim_cur != RLIM_INFINITY && bytes > limit.rlim_cur;
}

/// Not open if another holds the lock. On a file system that has no locks, it is open and unlocked.
inline OpenFile open_locked(const std::filesystem::path& path) {
  while (true) {
    OpenFile file(open_file(path, O_RDWR | O_CREAT | O_NOFOLLOW));
    if (!file.is_open()) throw_file_error(path, errno);
    if (::flock(file.get(), LOCK_EX | LOCK_NB) != 0) {
      if (errno == EWOULDBLOCK) return OpenFile();
      if (errno != ENOLCK && errno != ENOSYS && errno != ENOTSUP) throw_file_error(path, errno);
    }
    // The last holder may have removed the file since it was opened, and a lock on that one excludes nobody.
    struct stat held{};
    struct stat named{};
    if (::fstat(file.get(), &held) != 0) throw_file_error(path, errno);
    if (::stat(path.c_str(), &named) == 0) {
      if (held.st_ino == named.st_ino) return file;
    } else if (errno != ENOENT) {
      throw_file_error(path, errno);
    }
  }
}

#endif

/// A lock that dies with its process. Its file is removed on release; one left by a kill does no harm.
class FileLock {
 public:
  explicit FileLock(std::filesystem::path path) : path_(std::move(path)), file_(open_locked(path_)) {}
  FileLock(FileLock&&) noexcept = default;
  FileLock& operator=(FileLock&&) = delete;
  ~FileLock() {
    std::error_code ignored;
    if (held()) std::filesystem::remove(path_, ignored);
  }

  [[nodiscard]] bool held() const { return file_.is_open(); }

 private:
  std::filesystem::path path_;
  OpenFile file_;
};

/// Makes a new file and puts its text on disk. It takes the permissions of the one that it will `replace`, if any.
inline void write_synced(const std::filesystem::path& path, std::string_view text,
                         const std::filesystem::path& replace) {
  namespace fs = std::filesystem;
  if (passes_size_limit(text.size())) throw_file_error(path, EFBIG);
  OpenFile file(open_file(path, O_WRONLY | O_CREAT | O_EXCL));
  if (!file.is_open()) throw_file_error(path, errno);
  std::error_code ignored;  // Not every file system has permissions.
  if (const fs::file_status earlier = fs::status(replace, ignored); fs::is_regular_file(earlier))
    fs::permissions(path, earlier.permissions(), ignored);
  while (!text.empty()) {
    const std::ptrdiff_t written = write_some(file.get(), text);
    if (written < 0 && errno != EINTR) throw_file_error(path, errno);
    if (written > 0) text.remove_prefix(static_cast<std::size_t>(written));
  }
  if (sync_file(file.get()) != 0 && errno != EINVAL && errno != ENOTSUP) throw_file_error(path, errno);
  if (close_file(file.release()) != 0) throw_file_error(path, errno);
}

/// Makes the folder and any that lead to it, and puts their names on disk.
inline void create_synced_folder(const std::filesystem::path& folder) {
  if (folder.empty() || std::filesystem::is_directory(folder)) return;
  if (folder.has_relative_path()) create_synced_folder(folder.parent_path());
  std::filesystem::create_directory(folder);
  sync_folder(folder.parent_path());
}

}  // namespace foldwise::detail
