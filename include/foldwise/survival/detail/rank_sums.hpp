#pragma once

#include <array>
#include <cstddef>
#include <foldwise/core/types.hpp>

namespace foldwise::detail {

/// Weights added at ranks, and their sum below a rank, each in O(log n). It is a tree of fan-out 8 whose nodes hold
/// running sums: an update is one vector addition a level and a query one load, with none of the unpredictable branches
/// of a Fenwick tree.
template <class Real = double>
class RankSums {
 public:
  /// Queries may ask for ranks up to and including `ranks`.
  explicit RankSums(Index ranks) {
    Index nodes = 0;
    for (Index span = ranks + 1; levels_ == 0 || span > 1; ++levels_) {
      span = (span + 7) / 8;
      first_node_[levels_] = nodes;
      nodes += span;
    }
    nodes_.setZero(8, nodes);
    for (Index child = 0; child < 8; ++child)
      for (Index other = 0; other < 8; ++other) after_(other, child) = other > child ? 1 : 0;
  }

  void add(Index rank, double weight) {
    for (std::size_t level = 0; level < levels_; ++level, rank >>= 3)
      nodes_.col(first_node_[level] + (rank >> 3)) += weight * after_.col(rank & 7);
  }

  [[nodiscard]] double below(Index rank) const {
    double sum = 0;
    for (std::size_t level = 0; level < levels_; ++level, rank >>= 3)
      sum += nodes_.data()[8 * first_node_[level] + rank];
    return sum;
  }

 private:
  Eigen::Matrix<Real, 8, 8> after_;
  Eigen::Matrix<Real, 8, Eigen::Dynamic> nodes_;
  std::array<Index, 12> first_node_{};
  std::size_t levels_ = 0;
};

}  // namespace foldwise::detail
