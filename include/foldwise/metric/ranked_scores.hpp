#pragma once

#include <cmath>
#include <foldwise/core/error.hpp>
#include <foldwise/core/sort.hpp>
#include <foldwise/core/survival_outcome.hpp>
#include <foldwise/core/types.hpp>
#include <vector>

namespace foldwise::detail {

/// Scores in increasing order, with equal ones sharing a rank. Positions are those of `outcome.order()`.
struct RankedScores {
  Eigen::VectorXi positions;  ///< By increasing score.
  Eigen::VectorXi rank_end;   ///< Rank r holds positions[rank_end[r - 1], rank_end[r]).
  Eigen::VectorXd score;      ///< By position.

  RankedScores(const SurvivalOutcome& outcome, VectorView scores) {
    require_finite_scores(scores, outcome.size());
    score = take(scores, outcome.order());
    positions = stable_order(score);
    rank_end.resize(score.size());
    Index ranks = 0;
    for (int i = 1; i <= score.size(); ++i) {
      rank_end[ranks] = i;
      ranks += static_cast<Index>(i == score.size() || score[positions[i]] != score[positions[i - 1]]);
    }
    rank_end.conservativeResize(ranks);
  }

  [[nodiscard]] Index rank_count() const { return rank_end.size(); }
  [[nodiscard]] int rank_begin(Index rank) const { return rank == 0 ? 0 : rank_end[rank - 1]; }

  /// The rank at each position.
  [[nodiscard]] Eigen::VectorXi ranks() const {
    Eigen::VectorXi result(positions.size());
    for (int i = 0, rank = 0; i < positions.size(); ++i) {
      rank += static_cast<int>(i == rank_end[rank]);
      result[positions[i]] = rank;
    }
    return result;
  }
};

}  // namespace foldwise::detail
