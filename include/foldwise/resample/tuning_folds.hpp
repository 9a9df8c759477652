#pragma once

#include <algorithm>
#include <cstdint>
#include <foldwise/resample/batch_folds.hpp>
#include <foldwise/resample/k_fold.hpp>
#include <set>
#include <vector>

namespace foldwise {

/// Inner folds that suit whatever training rows they meet: whole batches where there are at least three, so that the
/// penalty is chosen for new batches, and otherwise, or if one fold would hold every event, stratified. There are fewer
/// folds if the rows allow no more.
struct TuningFolds {
  int folds = 5;
  std::uint64_t seed = 0;

  template <class Data>
  [[nodiscard]] std::vector<Split> splits(const Data& data) const {
    const auto at_most = [&](Index blocks) { return static_cast<int>(std::min<Index>(folds, blocks)); };
    if (!data.batch().empty()) {
      const detail::Blocks batches = detail::batch_blocks(data, "TuningFolds");
      const auto holds_every_event = [&](const Split& split) {
        std::set<int> held;
        for (const Index row : split.test) held.insert(batches.of_row[row]);
        int events = 0;
        for (const int batch : held) events += batches.events[batch];
        return events > 0 && events == batches.events.sum();
      };
      if (batches.count() >= 3) {
        std::vector<Split> result = BatchKFold{.folds = at_most(batches.count()), .seed = seed}.splits(data);
        if (std::none_of(result.begin(), result.end(), holds_every_event)) return result;
      }
    }
    const Index units = detail::unit_blocks(data).count();
    if (units < 2) throw Error({"too_few_rows"}, "one training subject is too few to tune on");
    return StratifiedKFold{.folds = at_most(units), .seed = seed}.splits(data);
  }
};

}  // namespace foldwise
