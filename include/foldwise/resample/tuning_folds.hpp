#pragma once

#include <algorithm>
#include <cstdint>
#include <foldwise/resample/batch_folds.hpp>
#include <foldwise/resample/k_fold.hpp>
#include <vector>

namespace foldwise {

/// Inner folds that suit whatever training rows they meet: whole batches where there are at least three, so that the
/// penalty is chosen for new batches, and otherwise stratified. There are fewer folds if the rows allow no more.
struct TuningFolds {
  int folds = 5;
  std::uint64_t seed = 0;

  template <class Data>
  [[nodiscard]] std::vector<Split> splits(const Data& data) const {
    const auto at_most = [&](Index blocks) { return static_cast<int>(std::min<Index>(folds, blocks)); };
    const Index batches = data.batch().empty() ? 0 : detail::batch_blocks(data, "TuningFolds").count();
    if (batches >= 3) return BatchKFold{.folds = at_most(batches), .seed = seed}.splits(data);
    const Index units = detail::unit_blocks(data).count();
    if (units < 2) throw Error("one training subject is too few to tune on");
    return StratifiedKFold{.folds = at_most(units), .seed = seed}.splits(data);
  }
};

}  // namespace foldwise
