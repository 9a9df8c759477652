#pragma once

#include <algorithm>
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
  if (x.size() == 0 || !x.allFinite() || !y.allFinite() || !points.allFinite())
    detail::refuse("loess needs at least one row, and finite values throughout");
  const Eigen::ArrayXd prior = detail::checked_weights(weight, x.size());
  const Index nearest = std::max<Index>(1, static_cast<Index>(span * static_cast<double>(x.size()) + 1e-5));
  Eigen::VectorXd result(points.size());
  Eigen::MatrixXd design(x.size(), 3);
  for (Index k = 0; k < points.size(); ++k) {
    const Eigen::ArrayXd offset = x.array() - points[k];
    Eigen::ArrayXd distance = offset.abs();
    std::nth_element(distance.data(), distance.data() + nearest - 1, distance.data() + distance.size());
    // If all the nearest lie equally far, they count alike.
    const double reach = distance[nearest - 1];
    const Eigen::ArrayXd u = offset / std::max(reach, 1e-300);
    const Eigen::ArrayXd closeness = reach > distance.minCoeff() ? (1 - u.abs().min(1.0).cube()).cube().eval()
                                                                 : (offset.abs() <= reach).cast<double>().eval();
    const Eigen::ArrayXd root = (prior * closeness).sqrt();
    const Eigen::ArrayXd inside = u.max(-1.0).min(1.0);
    design << root, root * inside, root * inside.square();
    Eigen::MatrixXd gram(3, 3);
    Eigen::VectorXd fit(3);
    detail::cross_product(design, design, gram);
    detail::transpose_times(design, (root * y.array()).matrix(), fit);
    detail::Cholesky factor;
    Rows dependent;
    factor.factor(gram, 1e-11 * gram.diagonal(), &dependent);
    factor.solve(fit);
    result[k] = fit[0];
  }
  return result;
}

}  // namespace foldwise
