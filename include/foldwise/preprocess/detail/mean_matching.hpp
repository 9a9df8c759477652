#pragma once

#include <algorithm>
#include <cmath>
#include <foldwise/core/random.hpp>
#include <foldwise/preprocess/detail/imputation_model.hpp>

namespace foldwise::detail {

/// Predictive mean matching (Little 1988): for each of the `recipients`, one of the `donors`. Column `target` of `z` is
/// regressed on the columns `from` among the donors. Recipients are predicted with coefficients drawn from their
/// posterior, and each takes at random one of the `pool` donors whose own predictions are nearest.
template <class = void>
[[nodiscard]] Rows match_means(const Eigen::MatrixXd& z, const Eigen::VectorXd& weight, Index target, Positions from,
                               const Rows& donors, const Rows& recipients, int pool, Random& random) {
  from.resize(std::min(from.size(), donors.size() / 3));
  const auto design = [&](const Rows& rows) {
    Eigen::MatrixXd x = Eigen::MatrixXd::Ones(std::ssize(rows), std::ssize(from) + 1);
    for (Index k = 1; k < x.cols(); ++k) x.col(k) = take(z.col(at(from, k - 1)), rows);
    return x;
  };
  const Eigen::MatrixXd x = design(donors);
  const Eigen::VectorXd y = take(z.col(target), donors);
  const Eigen::VectorXd share = take(weight, donors) / take(weight, donors).sum();
  Eigen::MatrixXd products = mean_products(x, share);
  products.diagonal() *= 1 + 1e-5;
  Cholesky factor;
  Positions dependent;
  factor.factor(products, Eigen::VectorXd::Constant(x.cols(), 1e-12), &dependent);
  Eigen::VectorXd beta(x.cols());
  transpose_times(x, share.cwiseProduct(y), beta);
  factor.solve(beta);
  Eigen::VectorXd fitted(x.rows());
  times(x, beta, fitted);

  double chi_square = 0;
  for (Index k = 0; k < std::max<Index>(1, x.rows() - x.cols()); ++k) chi_square += std::pow(random.normal(), 2);
  Eigen::VectorXd noise(x.cols());
  for (double& each : noise) each = random.normal();
  factor.solve_upper(noise);
  Eigen::VectorXd wanted(std::ssize(recipients));
  times(design(recipients), beta + std::sqrt((y - fitted).cwiseAbs2().dot(share) / chi_square) * noise, wanted);

  const Eigen::VectorXi order = stable_order(fitted);
  const Eigen::VectorXd sorted = take(fitted, order);
  const double* const begin = sorted.data();
  const double* const end = begin + sorted.size();
  Rows matched;
  for (const double value : wanted) {
    const double* above = std::lower_bound(begin, end, value);
    const double* below = above;
    double chosen = 0;
    for (Index rank = random.below(std::min<Index>(pool, sorted.size())); rank >= 0; --rank)
      chosen = above == end || (below != begin && value - below[-1] < *above - value) ? *--below : *above++;
    const auto [first, last] = std::equal_range(begin, end, chosen);  // donors that tie have equal chances
    matched.push_back(at(donors, order[first - begin + random.below(last - first)]));
  }
  return matched;
}

}  // namespace foldwise::detail
