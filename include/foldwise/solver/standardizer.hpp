#pragma once

#include <cmath>
#include <foldwise/core/predictors.hpp>
#include <foldwise/core/types.hpp>
#include <foldwise/solver/products.hpp>
#include <limits>
#include <utility>

namespace foldwise::detail {

/// Hands out the columns of `x` centred and scaled to weighted variance 1 (divisor: the total weight), and remembers
/// how. A column that is constant up to rounding comes out as zeros.
class Standardizer {
 public:
  Standardizer(Predictors x, VectorView weight)
      : x_(std::move(x)),
        total_weight_(weight.sum()),
        share_(weight / total_weight_),
        centre_(x_.columns()),
        inverse_scale_(Eigen::VectorXd::Constant(x_.columns(), missing)) {}

  [[nodiscard]] Index rows() const { return x_.rows(); }
  [[nodiscard]] Index columns() const { return x_.columns(); }
  [[nodiscard]] double total_weight() const { return total_weight_; }

  /// Their entries hold once the column has been loaded. The inverse scale of a constant column is 0.
  [[nodiscard]] const Eigen::VectorXd& centre() const { return centre_; }
  [[nodiscard]] const Eigen::VectorXd& inverse_scale() const { return inverse_scale_; }

  void load(Index column, VectorRef out) {
    x_.copy_column(column, out.data());
    if (std::isnan(inverse_scale_[column])) measure(column, out);
    out.array() = (out.array() - centre_[column]) * inverse_scale_[column];
  }

  [[nodiscard]] Eigen::MatrixXd load(const Rows& columns) {
    Eigen::MatrixXd z(rows(), std::ssize(columns));
    for (Index k = 0; k < z.cols(); ++k) load(at(columns, k), z.col(k));
    return z;
  }

 private:
  /// Summing differences from the first value keeps the mean of a constant exact.
  void measure(Index column, VectorView values) {
    const double mean = values[0] + (share_.array() * (values.array() - values[0])).sum();
    const double scale = std::sqrt((share_.array() * (values.array() - mean).square()).sum());
    centre_[column] = mean;
    inverse_scale_[column] = scale > 4 * std::numeric_limits<double>::epsilon() * std::abs(mean) ? 1 / scale : 0;
  }

  Predictors x_;
  double total_weight_;
  Eigen::VectorXd share_, centre_, inverse_scale_;
};

}  // namespace foldwise::detail
