// Progress on a terminal, and Ctrl-C.
#pragma once

#include <atomic>
#include <chrono>
#include <csignal>
#include <foldwise/core/context.hpp>
#include <iostream>
#include <unistd.h>

/// While it lives, Ctrl-C asks the work to stop, and never cuts a write short.
class Terminal {
 public:
  Terminal() {
    for (const int number : {SIGINT, SIGTERM}) std::signal(number, [](int /*number*/) { interrupted = true; });
  }

  Terminal(const Terminal&) = delete;
  Terminal& operator=(const Terminal&) = delete;

  ~Terminal() {
    if (shown_) std::cerr << "\r\033[K";
  }

  [[nodiscard]] foldwise::Context context() {
    foldwise::Context result{.cancelled = [] { return interrupted.load(); }};
    if (isatty(STDERR_FILENO) != 0)
      result.progress = [this](std::size_t done, std::size_t total) { show(done, total); };
    return result;
  }

 private:
  void show(std::size_t done, std::size_t total) {
    const double spent = std::chrono::duration<double>(std::chrono::steady_clock::now() - start_).count();
    const auto left = static_cast<long>(spent * static_cast<double>(total - done) / static_cast<double>(done)) + 1;
    std::cerr << "\r\033[K" << 100 * done / total << "% done, "
              << (done == total ? "finishing"
                                : foldwise::detail::concat("about ", left < 120 ? left : left / 60,
                                                           left < 120 ? " s" : " min", " left"))
              << std::flush;
    shown_ = true;
  }

  static inline std::atomic<bool> interrupted = false;
  std::chrono::steady_clock::time_point start_ = std::chrono::steady_clock::now();
  bool shown_ = false;
};
