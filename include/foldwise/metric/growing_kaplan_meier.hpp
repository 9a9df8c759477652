#pragma once

#include <algorithm>
#include <bit>
#include <cmath>
#include <cstddef>
#include <foldwise/core/types.hpp>
#include <vector>

namespace foldwise::detail {

/// A row that joins a Kaplan-Meier estimate. Slot s holds the events of the s-th event time, and the rows censored from
/// then until the next.
struct JoiningRow {
  Index slot;  ///< -1 for a row censored before the first event time.
  double weight;
  bool event;
};

/// The Kaplan-Meier estimate after the last of `slots` event times, from the first 1, 2, ..., n `rows`, in O(n log n).
///
/// A new row changes the number at risk Y at every earlier time, so products cannot be updated. But by Frullani's
/// integral
///   -log S = sum_j log(Y_j / (Y_j - d_j)) = integral over u of sum_j (exp(-s (Y_j - d_j)) - exp(-s Y_j)),  s = exp(u),
/// and for one s, more rows at risk only multiply a term by exp(-s weight), which a segment tree can carry. The
/// trapezoid rule with step h errs by about exp(-pi^2 / h), so the result is good to about 1e-11.
[[nodiscard]] inline Eigen::VectorXd growing_kaplan_meier(const std::vector<JoiningRow>& rows, Index slots) {
  constexpr double step = 0.35;
  constexpr int lanes = 8;
  using Lanes = Eigen::Array<double, lanes, 1>;
  double total = 0;
  double lightest = infinity;
  for (const JoiningRow& row : rows) {
    total += row.weight;
    lightest = std::min(lightest, row.weight);
  }
  const auto leaves = static_cast<Index>(std::bit_ceil(static_cast<std::size_t>(slots)));
  // For a node: `lost` is the sum over its times, and `kept` is exp(-s weight) of all its rows.
  Eigen::Array<double, lanes, Eigen::Dynamic> lost(lanes, 2 * leaves);
  Eigen::Array<double, lanes, Eigen::Dynamic> kept(lanes, 2 * leaves);
  Eigen::VectorXd minus_log = Eigen::VectorXd::Zero(std::ssize(rows));
  const double first_u = std::log(1e-13 / total);
  for (int node_count = 0; first_u + node_count * step < std::log(40 / lightest); node_count += lanes) {
    const Lanes s = (first_u + step * (node_count + Lanes::LinSpaced(0, lanes - 1))).exp();
    lost.setZero();
    kept.setOnes();
    for (Index i = 0; i < minus_log.size(); ++i) {
      const JoiningRow row = at(rows, i);
      if (row.slot >= 0) {
        // The floor keeps products clear of the slow subnormal range.
        const Lanes factor = (-row.weight * s).max(-200.0).exp();
        Index node = leaves + row.slot;
        const Lanes survivors = lost.col(node) + kept.col(node);
        kept.col(node) = (kept.col(node) * factor).max(1e-100);
        lost.col(node) = (row.event ? survivors : Lanes((survivors * factor).max(1e-100))) - kept.col(node);
        for (node /= 2; node >= 1; node /= 2) {
          lost.col(node) = (lost.col(2 * node + 1) + kept.col(2 * node + 1) * lost.col(2 * node)).max(1e-100);
          kept.col(node) = (kept.col(2 * node) * kept.col(2 * node + 1)).max(1e-100);
        }
      }
      minus_log[i] += step * lost.col(1).sum();
    }
  }
  // The integral diverges, and S is 0, while the latest slot in use holds nothing but events.
  Eigen::VectorXd survival(minus_log.size());
  Index latest = -1;
  bool outlived = true;
  for (Index i = 0; i < survival.size(); ++i) {
    const JoiningRow row = at(rows, i);
    if (row.slot >= latest) outlived = !row.event || (outlived && row.slot == latest);
    latest = std::max(latest, row.slot);
    survival[i] = outlived ? std::exp(-minus_log[i]) : 0;
  }
  return survival;
}

}  // namespace foldwise::detail
