#pragma once

#include <algorithm>
#include <cmath>
#include <foldwise/core/types.hpp>
#include <foldwise/detail/cholesky.hpp>
#include <foldwise/detail/large_products.hpp>
#include <foldwise/detail/products.hpp>
#include <iterator>
#include <utility>

namespace foldwise::detail {

/// Minimises  |F (x - anchor)|^2 / 2 - downhill'(x - anchor) + sum_j (l1_j |x_j| + l2_j x_j^2 / 2)  in the space of F's
/// rows, for elastic nets with more active columns than rows. With u = F (x - anchor),
///   x(u) = soft_threshold(downhill - F'u, l1) / l2,
/// and u minimises the convex, piecewise quadratic  |u|^2 / 2 + u'F anchor + sum_j l2_j x_j(u)^2 / 2, whose Hessian is
/// I + K, with K the sum of f_j f_j' / l2_j over the active columns. Newton steps end once the signs of x hold still.
template <class Real = double>
class DualNewton {
 public:
  /// Call when F has changed in any way other than by new columns at its end.
  void forget() { in_kernel_.resize(0); }

  void minimise(MatrixView root, VectorView anchor, VectorView downhill, VectorView l1, VectorView l2,
                Eigen::VectorXd& x) {
    adopt_columns(root);
    const Index size = x.size();
    // A column with little or no ridge penalty is tied loosely to where it starts.
    const double loose = 1e-8 * typical_ridge(l2, x);
    Eigen::VectorXd inverse_ridge(size);
    Eigen::VectorXd pull(size);
    for (Index j = 0; j < size; ++j) {
      const double ridge = std::max({l2[j], least_ridge_[j], loose});
      inverse_ridge[j] = 1 / ridge;
      pull[j] = downhill[j] + (ridge - l2[j]) * x[j];
    }
    Eigen::VectorXd u = Eigen::VectorXd::Zero(root.rows());
    Eigen::VectorXd change = Eigen::VectorXd::Zero(size);
    const auto move = [&](double length) {
      for (Index j = 0; j < size; ++j) {
        const double at = pull[j] - length * change[j];
        x[j] = (at - std::max(std::min(at, l1[j]), -l1[j])) * inverse_ridge[j];
      }
    };
    Eigen::VectorXd step(root.rows());
    Eigen::VectorXd wanted(size);
    move(0);
    for (int iteration = 0; iteration < 50; ++iteration) {
      const Eigen::VectorXd start = x;
      x -= anchor;
      times(root, x, step);
      step -= u;
      const Eigen::VectorXd descent = step;
      for (Index j = 0; j < size; ++j) wanted[j] = start[j] != 0 || l1[j] == 0 ? inverse_ridge[j] : 0;
      update_factor(root, wanted);
      factor_.solve(step);
      transpose_times(root, step, change);
      // The slope along the step rises with its length. Halve the length until the slope there is about 0 or less.
      const double first_slope = -descent.dot(step);
      double length = 1;
      for (int halvings = 0;; ++halvings, length /= 2) {
        move(length);
        if (length == 1 && same_signs(x, start, l1)) return;
        double slope = first_slope + length * step.squaredNorm();
        for (Index j = 0; j < size; ++j) slope -= change[j] * (x[j] - start[j]);
        if (slope <= -0.1 * first_slope || halvings == 40) break;
      }
      u += length * step;
      pull -= length * change;
    }
  }

 private:
  static double typical_ridge(VectorView l2, const Eigen::VectorXd& x) {
    double sum = 0;
    for (Index j = 0; j < x.size(); ++j) sum += l2[j] * x[j] * x[j];
    return sum / x.squaredNorm();
  }

  /// Where there is no lasso penalty, a sign does not matter.
  static bool same_signs(const Eigen::VectorXd& x, const Eigen::VectorXd& start, VectorView l1) {
    for (Index j = 0; j < x.size(); ++j)
      if (l1[j] != 0 && ((x[j] > 0) != (start[j] > 0) || (x[j] < 0) != (start[j] < 0))) return false;
    return true;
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
  void update_factor(MatrixView root, const Eigen::VectorXd& wanted) {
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
      Eigen::MatrixXd scaled(root.rows(), std::ssize(changed));
      for (Index k = 0; k < scaled.cols(); ++k) {
        const Index j = at(changed, k);
        const double factor = std::sqrt(std::abs(wanted[j] - in_kernel_[j]));
        for (Index i = 0; i < root.rows(); ++i) scaled(i, k) = factor * root(i, j);
        in_kernel_[j] = wanted[j];
      }
      add_outer_products(scaled, kernel_, sign);
      factored_ = false;
    }
    if (std::exchange(factored_, true)) return;
    system_ = kernel_;
    for (Index i = 0; i < system_.rows(); ++i) ++system_(i, i);
    factor_.factor(system_, Eigen::VectorXd::Constant(root.rows(), 0.5));
  }

  Eigen::MatrixX<Real> kernel_, system_;
  Eigen::VectorX<Real> in_kernel_, least_ridge_;
  Cholesky factor_;
  bool factored_ = false;
};

}  // namespace foldwise::detail
