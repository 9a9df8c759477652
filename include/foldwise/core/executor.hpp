#pragma once

#include <algorithm>
#include <atomic>
#include <concepts>
#include <cstddef>
#include <exception>
#include <foldwise/core/error.hpp>
#include <functional>
#include <mutex>
#include <system_error>
#include <thread>
#include <type_traits>
#include <utility>
#include <vector>

namespace foldwise {

using Task = std::function<void(std::size_t)>;

/// `run(count, task)` calls task(0), ..., task(count - 1), in any order and on any threads, and then returns.
/// The library's tasks never throw, so a host's pool need not carry exceptions.
template <class E>
concept Executor = requires(const E& executor, std::size_t count, const Task& task) { executor.run(count, task); };

namespace detail {

/// Of the exceptions that concurrent tasks throw, keeps the one that a serial run would have met.
class FirstFailure {
 public:
  /// Runs the task unless an earlier one has failed.
  void guard(std::size_t index, const Task& task) noexcept {
    if (index > index_) return;
    try {
      task(index);
    } catch (...) {
      const std::scoped_lock lock(mutex_);
      if (index > index_) return;
      index_ = index;
      exception_ = std::current_exception();
    }
  }

  void rethrow() const {
    if (exception_) std::rethrow_exception(exception_);
  }

 private:
  std::mutex mutex_;
  std::atomic<std::size_t> index_ = static_cast<std::size_t>(-1);
  std::exception_ptr exception_;
};

}  // namespace detail

struct SerialExecutor {
  static void run(std::size_t count, const Task& task) {
    for (std::size_t i = 0; i < count; ++i) task(i);
  }
};

struct ThreadExecutor {
  int threads = 0;  ///< The calling thread included; 0 is one a core.

  void run(std::size_t count, const Task& task) const {
    if (threads < 0) detail::reject("ThreadExecutor: threads", threads, "be at least 1, or 0 for one a core");
    const std::size_t wanted = threads > 0 ? static_cast<std::size_t>(threads) : std::thread::hardware_concurrency();
    std::atomic<std::size_t> next = 0;
    detail::FirstFailure failure;
    const auto work = [&] {
      for (std::size_t i = next++; i < count; i = next++) failure.guard(i, task);
    };
    std::vector<std::thread> helpers;
    helpers.reserve(std::min(wanted, count));
    try {
      while (helpers.size() + 1 < std::min(wanted, count)) helpers.emplace_back(work);
    } catch (const std::system_error&) {  // NOLINT(bugprone-empty-catch): the threads that did start share the tasks
    }
    work();
    for (std::thread& helper : helpers) helper.join();
    failure.rethrow();
  }
};

/// Holds a copy of any executor. It is serial by default.
class AnyExecutor {
 public:
  AnyExecutor() = default;

  template <class E>
    requires(!std::same_as<E, AnyExecutor> && Executor<E>)
  AnyExecutor(E executor)  // NOLINT(google-explicit-constructor)
      : run_([executor = std::move(executor)](std::size_t count, const Task& task) { executor.run(count, task); }) {}

  void run(std::size_t count, const Task& task) const { run_(count, task); }

 private:
  std::function<void(std::size_t, const Task&)> run_ = SerialExecutor::run;
};

}  // namespace foldwise
