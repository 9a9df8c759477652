#pragma once

#include <cmath>
#include <foldwise/core/detail/moments.hpp>
#include <foldwise/core/types.hpp>
#include <foldwise/data/predictors.hpp>
#include <foldwise/detail/products.hpp>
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

  [[nodiscard]] const Predictors& predictors() const { return x_; }
  [[nodiscard]] Index rows() const { return x_.rows(); }
  [[nodiscard]] Index columns() const { return x_.columns(); }
  [[nodiscard]] double total_weight() const { return total_weight_; }

  /// Each row's part of the total weight.
  [[nodiscard]] const Eigen::VectorXd& share() const { return share_; }

  /// Their entries hold once the column has been loaded. The inverse scale of a constant column is 0.
  [[nodiscard]] const Eigen::VectorXd& centre() const { return centre_; }
  [[nodiscard]] const Eigen::VectorXd& inverse_scale() const { return inverse_scale_; }

  /// For a caller that knows the column's mean and standard deviation already.
  void assume(Index column, double mean, double scale) {
    centre_[column] = mean;
    inverse_scale_[column] = Moments::beyond_rounding(scale, mean) ? 1 / scale : 0;
  }

  void load(Index column, VectorRef out) {
    x_.copy_column(column, out.data());
    if (std::isnan(inverse_scale_[column])) {
      const Moments moments(out, share_);
      assume(column, moments.mean, moments.scale);
    }
    out.array() = (out.array() - centre_[column]) * inverse_scale_[column];
  }

  [[nodiscard]] Eigen::MatrixXd load(const Positions& columns) {
    Eigen::MatrixXd z = large_matrix(rows(), std::ssize(columns));
    for (Index k = 0; k < z.cols(); ++k) load(at(columns, k), z.col(k));
    return z;
  }

 private:
  Predictors x_;
  double total_weight_;
  Eigen::VectorXd share_, centre_, inverse_scale_;
};

/// Throws if the unpenalized `columns` are too many to estimate, before any matrix of columns x columns is made. A few
/// constant ones do not count.
inline void require_fewer_than_rows(Standardizer& source, const Positions& columns) {
  if (std::ssize(columns) < source.rows()) return;
  if (std::ssize(columns) < source.rows() + 1000) {
    Eigen::VectorXd z(source.rows());
    Index varying = 0;
    for (const Index j : columns) {
      source.load(j, z);
      varying += source.inverse_scale()[j] > 0 ? 1 : 0;
    }
    if (varying < source.rows()) return;
  }
  throw Error({"not_estimable"}, concat("not estimable: ", counted(columns.size(), "unpenalized coefficient"), " from ",
                                        counted(source.rows(), "row")));
}

}  // namespace foldwise::detail
