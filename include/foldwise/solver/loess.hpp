#pragma once

#include <algorithm>
#include <cmath>
#include <foldwise/core/predictors.hpp>
#include <foldwise/solver/cholesky.hpp>

namespace foldwise {

/// Cleveland's loess at each of `points`: a quadratic fitted to the share `span` of the rows that lie nearest, weighted
/// by (1 - (distance / the farthest one's)^3)^3. Where they have too few distinct values, the degree falls. Each point
/// takes O(n).
[[nodiscard]] inline Eigen::VectorXd loess(VectorView x, VectorView y, VectorView points, double span = 0.75,
                                           const Eigen::VectorXd& weight = {}) {
  if (!(span > 0 && span <= 1)) detail::reject("loess: span", span, "lie in (0, 1]");
  detail::require_length("loess: y", y.size(), x.size());
  if (x.size() == 0 || !std::isfinite(x.sum() + y.sum() + points.sum()))
    detail::refuse("loess needs at least one row, and finite values throughout");
  const Eigen::VectorXd prior = detail::checked_weights(weight, x.size());
  const Index nearest = std::max<Index>(1, static_cast<Index>(span * static_cast<double>(x.size()) + 1e-5));
  Eigen::VectorXd result(points.size());
  Eigen::MatrixXd design(x.size(), 3);
  Eigen::VectorXd distance(x.size());
  Eigen::VectorXd response(x.size());
  for (Index k = 0; k < points.size(); ++k) {
    for (Index i = 0; i < x.size(); ++i) distance[i] = std::abs(x[i] - points[k]);
    std::nth_element(distance.data(), distance.data() + nearest - 1, distance.data() + distance.size());
    const double reach = distance[nearest - 1];
    const bool equally_far = reach == distance.minCoeff();  // then all the nearest count alike
    for (Index i = 0; i < x.size(); ++i) {
      const double u = std::clamp((x[i] - points[k]) / std::max(reach, 1e-300), -1.0, 1.0);
      const double near = equally_far ? (std::abs(x[i] - points[k]) <= reach ? 1 : 0) : 1 - std::abs(u * u * u);
      const double root = design(i, 0) = std::sqrt(prior[i] * near * near * near);
      design(i, 1) = root * u;
      design(i, 2) = root * u * u;
      response[i] = root * y[i];
    }
    Eigen::MatrixXd gram(3, 3);
    Eigen::VectorXd fit(3);
    detail::cross_product(design, design, gram);
    detail::transpose_times(design, response, fit);
    detail::Cholesky factor;
    Rows dependent;
    factor.factor(gram, 1e-11 * gram.diagonal(), &dependent);
    factor.solve(fit);
    result[k] = fit[0];
  }
  return result;
}

}  // namespace foldwise
