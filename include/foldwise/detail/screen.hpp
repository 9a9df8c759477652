#pragma once

#include <algorithm>
#include <cmath>
#include <foldwise/core/types.hpp>
#include <foldwise/detail/cholesky.hpp>
#include <foldwise/detail/products.hpp>
#include <foldwise/detail/standardizer.hpp>

namespace foldwise::detail {

/// Proves that columns have small gradients z'r, mostly without reading them: a sweep of wide data is bound by memory.
///
/// It keeps the gradients for the last few residuals R that it swept. For any c,
///   |z'r - z'R c| <= |z| |r - R c|,
/// and along a path r stays close to the span of R, so few columns are left in doubt. Those are read from a copy in
/// floats, where a product errs by at most gamma |z| |r|, with gamma = k u / (1 - k u) for k roundings of size u =
/// 2^-24 (Higham 2002, section 3.1). What is in doubt even then is for the caller to settle in doubles.
template <class Real = double, class Float = float>
class Screen {
 public:
  explicit Screen(Standardizer& source)
      : z_(large_matrix<Eigen::MatrixX<Float>>(source.rows(), source.columns())),
        residuals_(source.rows(), remembered),
        gradients_(source.columns(), remembered),
        // The casts add two roundings, and 1.01 covers the denominator and the arithmetic in doubles.
        gamma_(1.01 * static_cast<double>(std::min(block, source.rows()) + 2) * 0x1p-24) {
    Eigen::VectorXd column(source.rows());
    for (Index j = 0; j < source.columns(); ++j) {
      source.load(j, column);
      largest_norm_ = std::max(largest_norm_, column.norm());
      for (Index i = 0; i < column.size(); ++i) z_(i, j) = static_cast<float>(column[i]);
    }
  }

  /// Estimates Z'r in `downhill`, and returns an error e such that wherever (|downhill_j| + e) * inverse_weight_j is at
  /// most `bound`, so is the true |z_j'r| * inverse_weight_j.
  double estimate(const Eigen::VectorXd& residual, const Eigen::VectorXd& inverse_weight, double bound,
                  Eigen::VectorXd& downhill) {
    const double norm = std::max(residual.norm(), 1e-150);
    unit_ = residual / norm;
    unit_in_floats_ = unit_.template cast<float>();
    downhill.resize(z_.cols());
    if (swept_ > 0) {
      const double error = norm * extrapolate(norm, downhill);
      doubtful_.clear();
      Index asked = 0;
      for (Index j = 0; j < z_.cols(); ++j) asked += inverse_weight[j] > 0 ? 1 : 0;
      // A new sweep pays by narrowing later bounds, unless most of it would go to columns that are not asked about.
      const Index most = 2 * asked < z_.cols() ? asked : z_.cols() / 16;
      for (Index j = 0; j < z_.cols() && std::ssize(doubtful_) <= most; ++j)
        if ((std::abs(downhill[j]) + error) * inverse_weight[j] > bound) doubtful_.push_back(j);
      if (std::ssize(doubtful_) <= most) {
        for (const Index j : doubtful_) multiply(j, 1, norm, downhill);
        return gamma_ * largest_norm_ * norm;
      }
    }
    const Index slot = swept_++ % remembered;
    residuals_.col(slot) = unit_;
    multiply(0, z_.cols(), 1, gradients_.col(slot));
    downhill = norm * gradients_.col(slot);
    return gamma_ * largest_norm_ * norm;
  }

 private:
  static constexpr Index remembered = 4;
  static constexpr Index block = 1024;  ///< Rows summed in floats, which caps the roundings.

  void multiply(Index first_column, Index count, double scale, VectorRef out) {
    std::fill_n(&out[first_column], count, 0);
    for (Index first = 0; first < z_.rows(); first += block) {
      const Index rows = std::min(block, z_.rows() - first);
      const auto part = unit_in_floats_.segment(first, rows);
      if (count == 1) {
        out[first_column] += scale * static_cast<double>(z_.col(first_column).segment(first, rows).dot(part));
        continue;
      }
      product_.noalias() = z_.block(first, first_column, rows, count).transpose() * part;
      for (Index j = 0; j < count; ++j) out[first_column + j] += scale * static_cast<double>(product_[j]);
    }
  }

  /// Takes c by least squares. Returns the error bound for the unit residual.
  double extrapolate(double norm, Eigen::VectorXd& downhill) {
    const Index known = std::min(swept_, remembered);
    const auto basis = residuals_.leftCols(known);
    Eigen::MatrixXd gram(known, known);
    Eigen::VectorXd c(known);
    cross_product(basis, basis, gram);
    transpose_times(basis, unit_, c);
    Cholesky factor;
    Positions dependent;
    factor.factor(gram, Eigen::VectorXd::Constant(known, 1e-9), &dependent);
    factor.solve(c);
    times(gradients_.leftCols(known), norm * c, downhill);
    fitted_.resize(unit_.size());
    times(basis, c, fitted_);
    return largest_norm_ * (1.01 * (unit_ - fitted_).norm() + gamma_ * c.template lpNorm<1>());
  }

  Eigen::MatrixX<Float> z_;
  Eigen::MatrixX<Real> residuals_, gradients_;
  Eigen::VectorX<Real> unit_, fitted_;
  Eigen::VectorX<Float> unit_in_floats_, product_;
  Rows doubtful_;
  double gamma_, largest_norm_ = 0;
  Index swept_ = 0;
};

}  // namespace foldwise::detail
