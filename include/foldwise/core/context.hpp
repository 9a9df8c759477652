#pragma once

#include <cstddef>
#include <cstdint>
#include <foldwise/core/error.hpp>
#include <foldwise/core/executor.hpp>
#include <foldwise/core/memo.hpp>
#include <functional>
#include <memory>

namespace foldwise {

/// How work on a data set is run. It travels with the data through subsets and transforms. Only the outermost
/// resampling loop uses the executor and reports progress.
struct Context {
  AnyExecutor executor{};
  /// Called after each fold, one call at a time, on the thread that ran the fold.
  std::function<void(std::size_t done, std::size_t total)> progress{};
  /// Polled between folds and penalties, from any thread. True ends the work with `Cancelled`.
  std::function<bool()> cancelled{};
  std::uint64_t seed = 0;
  /// Set by the resampling loop, which owns it for the length of one fold.
  std::weak_ptr<Memo> memo{};

  void throw_if_cancelled() const {
    if (cancelled && cancelled()) throw Cancelled{};
  }
};

}  // namespace foldwise
