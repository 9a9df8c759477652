#pragma once

#include <algorithm>
#include <cmath>
#include <foldwise/core/types.hpp>
#include <foldwise/solver/cholesky.hpp>
#include <foldwise/solver/products.hpp>
#include <iterator>

namespace foldwise::detail {

/// Minimises  |F (x - anchor)|^2 / 2 - downhill'(x - anchor) + sum_j (l1_j |x_j| + l2_j x_j^2 / 2)  in the space of F's
/// rows, for elastic nets with more active columns than rows. With u = F (x - anchor),
///   x(u) = soft_threshold(downhill - F'u, l1) / l2,
/// and u minimises the convex, piecewise quadratic  |u|^2 / 2 + u'F anchor + sum_j l2_j x_j(u)^2 / 2, whose Hessian is
/// I + K, with K the sum of f_j f_j' / l2_j over the active columns. Newton steps end once the signs of x hold still.
class DualNewton {
 public:
  /// Call when F has changed in any way other than by new columns at its end.
  void forget() { in_kernel_.resize(0); }

  void minimise(MatrixView root, VectorView anchor, VectorView downhill, VectorView l1, VectorView l2,
                Eigen::VectorXd& x) {
    adopt_columns(root);
    // A column with little or no ridge penalty is tied loosely to where it starts.
    const Eigen::ArrayXd ridge = l2.array().max(least_ridge_.array()).max(1e-8 * typical_ridge(l2, x));
    Eigen::ArrayXd pull = downhill.array() + (ridge - l2.array()) * x.array();
    const auto solution = [&](const auto& at) { return (at - at.min(l1.array()).max(-l1.array())) / ridge; };
    Eigen::VectorXd u = Eigen::VectorXd::Zero(root.rows());
    Eigen::VectorXd step(root.rows());
    Eigen::VectorXd change(x.size());
    x = solution(pull);
    for (int iteration = 0; iteration < 50; ++iteration) {
      times(root, x - anchor, step);
      step -= u;
      const Eigen::VectorXd descent = step;
      update_factor(root, (x.array() != 0 || l1.array() == 0).cast<double>() / ridge);
      factor_.solve(step);
      transpose_times(root, step, change);
      // The slope along the step rises with its length. Halve the length until the slope there is about 0 or less.
      const Eigen::ArrayXd start = x;
      const double first_slope = -descent.dot(step);
      double length = 1;
      for (int halvings = 0;; ++halvings, length /= 2) {
        x = solution(pull - length * change.array());
        if (length == 1 && (x.array().sign() == start.sign() || l1.array() == 0).all()) return;
        const double slope = first_slope + length * step.squaredNorm() - (change.array() * (x.array() - start)).sum();
        if (slope <= -0.1 * first_slope || halvings == 40) break;
      }
      u += length * step;
      pull -= length * change.array();
    }
  }

 private:
  static double typical_ridge(VectorView l2, const Eigen::VectorXd& x) {
    return l2.dot(x.cwiseAbs2()) / x.squaredNorm();
  }

  void adopt_columns(MatrixView root) {
    const Index known = in_kernel_.size();
    if (known == 0) kernel_.setZero(root.rows(), root.rows());
    in_kernel_.conservativeResizeLike(Eigen::VectorXd::Zero(root.cols()));
    least_ridge_.conservativeResize(root.cols());
    for (Index j = known; j < root.cols(); ++j) least_ridge_[j] = 1e-8 * root.col(j).squaredNorm() + 1e-30;
    factored_ = factored_ && known > 0;
  }

  /// Brings K to the `wanted` multiple of each f f'. A new lambda scales them all alike; few others change.
  void update_factor(MatrixView root, const Eigen::ArrayXd& wanted) {
    double scale = 0;
    for (Index j = 0; j < wanted.size(); ++j)
      if (in_kernel_[j] > 0) scale = std::max(scale, wanted[j] / in_kernel_[j]);
    if (std::abs(scale - 1) > 1e-10) {
      kernel_ *= scale;
      in_kernel_ *= scale;
      factored_ = false;
    }
    for (const double sign : {1.0, -1.0}) {
      Rows changed;
      for (Index j = 0; j < wanted.size(); ++j)
        if (sign * (wanted[j] - in_kernel_[j]) > 1e-9 * wanted[j]) changed.push_back(j);
      if (changed.empty()) continue;
      Eigen::MatrixXd scaled(std::ssize(changed), root.rows());
      for (Index k = 0; k < scaled.rows(); ++k) {
        const Index j = at(changed, k);
        scaled.row(k) = std::sqrt(std::abs(wanted[j] - in_kernel_[j])) * root.col(j).transpose();
        in_kernel_[j] = wanted[j];
      }
      add_gram(scaled, kernel_, sign);
      factored_ = false;
    }
    if (std::exchange(factored_, true)) return;
    system_ = kernel_;
    system_.diagonal().array() += 1;
    factor_.factor(system_, Eigen::VectorXd::Constant(root.rows(), 0.5));
  }

  Eigen::MatrixXd kernel_, system_;
  Eigen::VectorXd in_kernel_, least_ridge_;
  Cholesky factor_;
  bool factored_ = false;
};

}  // namespace foldwise::detail
