#pragma once

#include <algorithm>
#include <cstdint>
#include <foldwise/resample/detail/blocks.hpp>
#include <set>
#include <vector>

namespace foldwise {
namespace detail {

/// Deals shuffled blocks in turn, then tries random moves and swaps, keeping those that lower the sum over folds of
///   (its share of the rows)^2 + (its share of the events)^2.
/// Sums are exact integers and products are rounded once, so the folds are the same on every platform.
template <class = void>
[[nodiscard]] Eigen::VectorXi balance(const Blocks& blocks, int folds, Index tries, Random& random) {
  Rows order = sequence(blocks.count());
  random.shuffle(order);
  Eigen::VectorXi fold_of(blocks.count());
  Rows rows = filled<Index>(folds);
  Rows events = filled<Index>(folds);
  const auto place = [&](Index block, int fold, Index sign) {
    fold_of[block] = fold;
    at(rows, fold) += sign * blocks.rows[block];
    at(events, fold) += sign * blocks.events[block];
  };
  for (Index k = 0; k < blocks.count(); ++k) place(at(order, k), static_cast<int>(k % folds), 1);
  const auto square = [](Index value) { return static_cast<double>(value * value); };
  const double all_rows = square(blocks.rows.sum());
  const double all_events = square(std::max(1, blocks.events.sum()));
  for (; tries > 0; --tries) {
    const Index one = random.below(blocks.count());
    const Index other = random.below(blocks.count());
    const bool swap = random.below(4) != 0;
    const int from = fold_of[one];
    const int to = fold_of[other];
    const Index moved_rows = blocks.rows[one] - (swap ? blocks.rows[other] : 0);
    const Index moved_events = blocks.events[one] - (swap ? blocks.events[other] : 0);
    if (from == to || moved_rows == at(rows, from)) continue;
    const auto row_cost = static_cast<double>(moved_rows * (moved_rows + at(rows, to) - at(rows, from)));
    const auto event_gain = static_cast<double>(-moved_events * (moved_events + at(events, to) - at(events, from)));
    if (row_cost * all_events >= event_gain * all_rows) continue;
    place(one, from, -1);
    place(one, to, 1);
    if (!swap) continue;
    place(other, to, -1);
    place(other, from, 1);
  }
  return fold_of;
}

/// The partition, whatever its folds are numbered.
template <class = void>
[[nodiscard]] std::vector<int> canonical(const Eigen::VectorXi& fold_of, int folds) {
  auto number = filled<int>(folds, -1);
  std::vector<int> result;
  int next = 0;
  for (const int fold : fold_of) {
    if (at(number, fold) < 0) at(number, fold) = next++;
    result.push_back(at(number, fold));
  }
  return result;
}

}  // namespace detail

/// Scheme B: holds out whole batches, so that the variation between them is in the estimate. Folds are balanced in rows
/// and events as far as the batches allow, and repeats differ for as long as new partitions can be found.
struct BatchKFold {
  int folds = 5;
  int repeats = 1;
  std::uint64_t seed = 0;

  template <class Data>
  [[nodiscard]] std::vector<Split> splits(const Data& data) const {
    const detail::Blocks blocks = detail::batch_blocks(data, "BatchKFold");
    detail::require_folds("BatchKFold", folds, repeats, blocks.count(), detail::describe_batches(data, blocks));
    detail::require_room_for_splits("BatchKFold", repeats, data.rows());
    std::vector<Split> result;
    std::set<std::vector<int>> seen;
    for (int repeat = 0; repeat < repeats; ++repeat) {
      Random random = detail::random_for(data, seed, repeat);
      const Eigen::VectorXi best = detail::balance(blocks, folds, 50 * blocks.count(), random);
      // If that partition has been used, try again with less and less balancing.
      Eigen::VectorXi fold_of = best;
      for (int attempt = 0; !seen.insert(detail::canonical(fold_of, folds)).second; ++attempt) {
        fold_of = attempt < 64 ? detail::balance(blocks, folds, 50 * blocks.count() >> (attempt / 4), random) : best;
        if (attempt == 64) break;
      }
      blocks.add_splits(fold_of, folds, repeat, result);
    }
    return result;
  }
};

/// Holds out each batch in turn.
struct LeaveOneBatchOut {
  template <class Data>
  [[nodiscard]] std::vector<Split> splits(const Data& data) const {
    const detail::Blocks blocks = detail::batch_blocks(data, "LeaveOneBatchOut");
    if (blocks.count() < 2)
      detail::refuse({"too_few_for_folds"}, "LeaveOneBatchOut: the data have ", detail::describe_batches(data, blocks),
                     "; it needs 2");
    return blocks.leave_one_out();
  }
};

}  // namespace foldwise
