// How far a pattern in the data is beyond chance: for the checks that tell a mistake in the input from a coincidence.
#pragma once

#include <algorithm>
#include <cmath>
#include <foldwise/core/detail/sort.hpp>
#include <foldwise/core/types.hpp>
#include <utility>
#include <vector>

namespace foldwise::detail {

[[nodiscard]] inline double share(Index part, Index whole) {
  return static_cast<double>(part) / static_cast<double>(whole);
}

/// The logarithm of n choose k. It is summed, since lgamma writes to a global.
[[nodiscard]] inline double log_choose(Index n, Index k) {
  double sum = 0;
  for (Index i = 0; i < std::min(k, n - k); ++i) sum += std::log(share(n - i, i + 1));
  return sum;
}

/// The log of the hypergeometric chance that two random sets of these sizes, among `all`, have so many in common.
[[nodiscard]] inline double log_chance_of_overlap(Index common, Index one, Index other, Index all) {
  return log_choose(one, common) + log_choose(all - one, other - common) - log_choose(all, other);
}

/// Whether two complete variables put the rows in the same order.
struct RankAgreement {
  double gamma = 0;  ///< Goodman and Kruskal's: concordant less discordant pairs, over both. Ties do not count.
  double z = 0;      ///< The size of that difference, in standard deviations under independence.

  template <class = void>
  RankAgreement(VectorView x, VectorView y) {
    const Index n = x.size();
    const std::vector<double> sorted = sorted_values(y);
    const Eigen::VectorXi order = stable_order(x);
    const auto rank = [&](auto bound) { return static_cast<Index>(bound - sorted.begin()); };
    Rows tree = filled<Index>(n + 1);  // Fenwick's, of the ranks in y of the rows with a smaller x
    const auto at_most = [&](Index position) {
      Index count = 0;
      for (; position > 0; position &= position - 1) count += at(tree, position);
      return count;
    };
    Index concordant = 0;
    Index discordant = 0;
    double x_ties = 0;
    double y_ties = 0;  // sums of the cubes of the tied groups' shares
    for (Index first = 0, end = 0; first < n; first = end) {
      Positions entering;
      for (; end < n && x[order[end]] == x[order[first]]; ++end) {
        const auto [from, to] = std::equal_range(sorted.begin(), sorted.end(), y[order[end]]);
        concordant += at_most(rank(from));
        discordant += first - at_most(rank(to));
        entering.push_back(rank(to));
        y_ties += std::pow(share(to - from, n), 2) / static_cast<double>(n);
      }
      for (Index position : entering)
        for (; position <= n; position += position & -position) ++at(tree, position);
      x_ties += std::pow(share(end - first, n), 3);
    }
    if (concordant + discordant == 0) return;
    gamma = share(concordant - discordant, concordant + discordant);
    const auto size = static_cast<double>(n);
    z = static_cast<double>(std::abs(concordant - discordant)) /
        std::sqrt(size * size * (size + 1.5) * (1 - x_ties) * (1 - y_ties) / 9);
  }
};

}  // namespace foldwise::detail
