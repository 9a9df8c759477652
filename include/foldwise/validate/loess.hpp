#pragma once

#include <algorithm>
#include <cmath>
#include <foldwise/core/detail/sort.hpp>
#include <foldwise/data/predictors.hpp>
#include <foldwise/detail/cholesky.hpp>

namespace foldwise {
namespace detail {

/// The stretch of increasing values that holds the `nearest` to a point, and any that tie with the farthest of those.
struct Neighbours {
  Index first, count;
  double reach;

  template <class = void>
  Neighbours(const Eigen::VectorXd& sorted, double point, Index nearest) {
    const double* const begin = sorted.data();
    const double* const end = begin + sorted.size();
    const double* low =
        std::partition_point(begin, end - nearest, [&](const double& x) { return point - x > (&x)[nearest] - point; });
    reach = std::max(point - *low, low[nearest - 1] - point);
    first = std::partition_point(begin, end, [&](double x) { return point - x > reach; }) - begin;
    count = std::partition_point(begin, end, [&](double x) { return x - point <= reach; }) - begin - first;
  }
};

}  // namespace detail

/// Cleveland's loess at each of `points`: a quadratic fitted to the share `span` of the rows that lie nearest, weighted
/// by (1 - (distance / the farthest one's)^3)^3. Where they have too few distinct values, the degree falls. Each point
/// takes O(n).
template <class = void>
[[nodiscard]] Eigen::VectorXd loess(VectorView x, VectorView y, VectorView points, double span = 0.75,
                                    const Eigen::VectorXd& weight = {}) {
  if (!(span > 0 && span <= 1)) detail::refuse_value("loess: span", span, "lie in (0, 1]");
  detail::require_length("loess: y", y.size(), x.size());
  if (x.size() == 0 || !std::isfinite(x.sum() + y.sum() + points.sum()))
    detail::refuse({"bad_value"}, "loess needs at least one row, and finite values throughout");
  const Eigen::VectorXi order = detail::stable_order(x);
  const Eigen::VectorXd xs = detail::take(x, order);
  const Eigen::VectorXd ys = detail::take(y, order);
  const Eigen::VectorXd prior = detail::take(detail::checked_weights(weight, x.size()), order);
  const Index nearest = std::max<Index>(1, static_cast<Index>(span * static_cast<double>(x.size()) + 1e-5));
  Eigen::VectorXd result(points.size());
  Eigen::MatrixXd powers(x.size(), 4);    // 1, u, u^2 and y
  Eigen::MatrixXd weighted(x.size(), 3);  // the first three, times the weight
  powers.col(0).setOnes();
  for (Index k = 0; k < points.size(); ++k) {
    const detail::Neighbours window(xs, points[k], nearest);
    auto u = powers.col(1).head(window.count).array();
    auto w = weighted.col(0).head(window.count).array();
    u = (xs.segment(window.first, window.count).array() - points[k]) / std::max(window.reach, 1e-300);
    w = prior.segment(window.first, window.count);
    if (u.abs().minCoeff() < 1) w *= (1 - u.abs().cube()).cube();  // if all are equally far, they count alike
    powers.col(2).head(window.count) = u * u;
    powers.col(3).head(window.count) = ys.segment(window.first, window.count);
    for (Index j = 1; j < 3; ++j)
      weighted.col(j).head(window.count) = weighted.col(j - 1).head(window.count).array() * u;
    Eigen::MatrixXd sums(3, 4);
    detail::cross_product(weighted.topRows(window.count), powers.topRows(window.count), sums);
    detail::Cholesky factor;
    Positions dependent;
    factor.factor(sums.leftCols(3), 1e-11 * sums.diagonal(), &dependent);
    factor.solve(sums.col(3));
    result[k] = sums(0, 3);
  }
  return result;
}

}  // namespace foldwise
