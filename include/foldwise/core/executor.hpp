#pragma once

#include <algorithm>
#include <atomic>
#include <concepts>
#include <cstddef>
#include <exception>
#include <foldwise/core/error.hpp>
#include <functional>
#include <memory>
#include <mutex>
#include <thread>
#include <utility>
#include <vector>

namespace foldwise {

/// A piece of work, given its number.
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

/// A number of threads that nested loops share. A loop takes on helpers only while some are spare, so an inner loop
/// gets those that the outer one has no task for, and no more than that number ever work at once.
class ThreadBudget {
 public:
  explicit ThreadBudget(int threads) {
    if (threads < 0) refuse_value("ThreadExecutor: threads", threads, "be at least 1, or 0 for one a core");
    spare_ = std::max(1, threads > 0 ? threads : static_cast<int>(std::thread::hardware_concurrency())) - 1;
  }

  template <class = void>
  void run(std::size_t count, const Task& task) {
    std::atomic<std::size_t> next = 0;
    std::atomic<std::size_t> workers = 1;
    FirstFailure failure;
    const auto work = [&](const auto& before_each) {
      for (std::size_t i = next++; i < count; i = next++) {
        before_each();
        failure.guard(i, task);
      }
      if (--workers > 0) ++spare_;  // the last to finish leaves its place to the caller
    };
    std::vector<std::thread> helpers;
    work([&] {
      for (std::size_t waiting = next; waiting < count && take_spare(); ++waiting) {
        try {
          ++workers;
          helpers.emplace_back([&] { work([] {}); });
        } catch (const std::exception&) {  // the threads that did start share the tasks
          --workers;
          return;
        }
      }
    });
    for (std::thread& helper : helpers) helper.join();
    failure.rethrow();
  }

 private:
  bool take_spare() {
    int spare = spare_;
    while (spare > 0 && !spare_.compare_exchange_weak(spare, spare - 1)) {
    }
    return spare > 0;
  }

  std::atomic<int> spare_;
};

}  // namespace detail

/// Runs the tasks in order, on the calling thread.
struct SerialExecutor {
  static void run(std::size_t count, const Task& task) {
    for (std::size_t i = 0; i < count; ++i) task(i);
  }
};

/// Runs the tasks on threads that it starts, and joins before it returns.
struct ThreadExecutor {
  int threads = 0;  ///< The calling thread included; 0 is one a core.

  template <class = void>
  void run(std::size_t count, const Task& task) const {
    detail::ThreadBudget(threads).run(count, task);
  }
};

/// Holds a copy of any executor. It is serial by default.
class AnyExecutor {
 public:
  AnyExecutor() = default;

  // NOLINTBEGIN(google-explicit-constructor): an executor is passed as it is
  template <class E>
    requires(!std::same_as<E, AnyExecutor> && Executor<E>)
  AnyExecutor(E executor)
      : run_([executor = std::move(executor)](std::size_t count, const Task& task) { executor.run(count, task); }) {}

  template <class = void>
  AnyExecutor(ThreadExecutor executor)
      : run_([budget = std::make_shared<detail::ThreadBudget>(executor.threads)](std::size_t count, const Task& task) {
          budget->run(count, task);
        }),
        nests_(true) {}
  // NOLINTEND(google-explicit-constructor)

  void run(std::size_t count, const Task& task) const { run_(count, task); }

  /// For the loops inside a task. A host's pool could deadlock if a task waited on it, so they are then serial.
  [[nodiscard]] AnyExecutor inner() const { return nests_ ? *this : AnyExecutor(); }

 private:
  std::function<void(std::size_t, const Task&)> run_ = SerialExecutor::run;
  bool nests_ = false;
};

}  // namespace foldwise
