#pragma once

#include <algorithm>
#include <array>
#include <cstdint>
#include <foldwise/core/detail/sort.hpp>
#include <foldwise/resample/detail/blocks.hpp>
#include <functional>
#include <string>
#include <vector>

namespace foldwise {
namespace detail {

/// Deals shuffled blocks, each to the smallest fold. If `stratified`, blocks with events go first, each to the fold
/// with the fewest.
template <class = void>
[[nodiscard]] Eigen::VectorXi deal(const Blocks& blocks, int folds, bool stratified, Random random) {
  Rows order = sequence(blocks.count());
  random.shuffle(order);
  const auto events = [&](Index block) { return stratified ? blocks.events[block] : 0; };
  sort_by(order, [&](Index block) { return -events(block); });
  auto heap = filled<std::array<int, 3>>(folds);  // events, rows, fold
  for (int fold = 0; fold < folds; ++fold) at(heap, fold)[2] = fold;
  Eigen::VectorXi fold_of_block(blocks.count());
  bool dealing_events = true;
  for (const Index block : order) {
    if (dealing_events && events(block) == 0) {
      dealing_events = false;
      for (auto& load : heap) load[0] = 0;
      std::make_heap(heap.begin(), heap.end(), std::greater{});
    }
    std::pop_heap(heap.begin(), heap.end(), std::greater{});
    heap.back()[0] += events(block);
    heap.back()[1] += blocks.rows[block];
    fold_of_block[block] = heap.back()[2];
    std::push_heap(heap.begin(), heap.end(), std::greater{});
  }
  return fold_of_block;
}

}  // namespace detail

/// The options of `KFold` and `StratifiedKFold`.
template <bool Stratified>
struct BasicKFold {
  int folds = 5;
  int repeats = 1;
  std::uint64_t seed = 0;

  [[nodiscard]] static std::string name() { return Stratified ? "StratifiedKFold" : "KFold"; }

  template <class Data>
  [[nodiscard]] std::vector<Split> splits(const Data& data) const {
    const detail::Blocks blocks = detail::unit_blocks(data);
    detail::require_folds(name(), folds, repeats, blocks.count(), detail::describe_units(data, blocks));
    detail::require_room_for_splits(name(), repeats, data.rows());
    std::vector<Split> result;
    for (int repeat = 0; repeat < repeats; ++repeat)
      blocks.add_splits(detail::deal(blocks, folds, Stratified, detail::random_for(data, seed, repeat)), folds, repeat,
                        result);
    return result;
  }
};

/// Random folds of equal size.
using KFold = BasicKFold<false>;

/// Scheme A: random folds with equal shares of the events.
using StratifiedKFold = BasicKFold<true>;

/// Holds out each subject, or each row, in turn.
struct LeaveOneOut {
  template <class Data>
  [[nodiscard]] std::vector<Split> splits(const Data& data) const {
    const detail::Blocks blocks = detail::unit_blocks(data);
    if (blocks.count() < 2)
      detail::refuse({"too_few_for_folds"}, "LeaveOneOut: the data have ", detail::describe_units(data, blocks),
                     "; it needs 2");
    return blocks.leave_one_out();
  }
};

}  // namespace foldwise
