#pragma once

#include <algorithm>
#include <array>
#include <cmath>
#include <foldwise/core/types.hpp>
#include <foldwise/detail/products.hpp>

namespace foldwise::detail {

/// The last few solutions on a path, from which the next is predicted. Coefficients and gradients are extrapolated
/// together, by one polynomial in lambda. The pair then anchors a quadratic model, whose minimum places the
/// kinks where columns enter and leave, so only the smooth departure from a quadratic is left to the polynomial.
template <class Real = double>
class PathHistory {
 public:
  /// A lasso's path is smoothest in lambda itself, and a ridge's in its logarithm.
  PathHistory(Index rows, bool by_logarithm) : by_logarithm_(by_logarithm), residual_(rows, depth) {}

  [[nodiscard]] bool can_predict() const { return recorded_ >= 2; }
  [[nodiscard]] bool has(double lambda) const { return slot_near(lambda) >= 0; }

  /// It replaces any point that is very near, since two such would make the prediction wild.
  void record(double lambda, VectorView beta, VectorView downhill, VectorView residual) {
    const Index slot = has(lambda) ? slot_near(lambda) : recorded_++ % depth;
    at(lambda_, slot) = lambda;
    at(position_, slot) = position_of(lambda);
    beta_.col(slot) = beta;
    downhill_.col(slot) = downhill;
    residual_.col(slot) = residual;
  }

  void predict(double lambda, Eigen::VectorXd& beta, Eigen::VectorXd& downhill) const {
    const double position = position_of(lambda);
    beta.setZero(beta_.rows());
    downhill.setZero(beta_.rows());
    for (Index k = 0; k < known(); ++k) {
      double above = 1;  // Lagrange's weight
      double below = 1;
      for (Index other = 0; other < known(); ++other) {
        if (other == k) continue;
        above *= position - at(position_, other);
        below *= at(position_, k) - at(position_, other);
      }
      beta += above / below * beta_.col(k);
      downhill += above / below * downhill_.col(k);
    }
  }

  /// New working columns had coefficient 0, and the gradients that the stored residuals give.
  void add_columns(MatrixView z) {
    const Index size = beta_.rows() + z.cols();
    beta_.conservativeResizeLike(Eigen::MatrixXd::Zero(size, depth));
    downhill_.conservativeResizeLike(Eigen::MatrixXd::Zero(size, depth));
    cross_product(z, residual_.leftCols(known()), downhill_.bottomLeftCorner(z.cols(), known()));
  }

  [[nodiscard]] bool was_active(Index column) const { return !beta_.row(column).isZero(0); }

  void keep_columns(const Positions& kept) {
    const Index size = std::ssize(kept);
    for (Eigen::MatrixXd* matrix : {&beta_, &downhill_}) {
      for (Index k = 0; k < size; ++k) matrix->row(k) = matrix->row(at(kept, k));
      matrix->conservativeResize(size, depth);
    }
  }

 private:
  static constexpr Index depth = 4;

  [[nodiscard]] Index known() const { return std::min(recorded_, depth); }
  [[nodiscard]] double position_of(double lambda) const { return by_logarithm_ ? std::log(lambda) : lambda; }

  [[nodiscard]] Index slot_near(double lambda) const {
    for (Index k = 0; k < known(); ++k)
      if (std::abs(at(lambda_, k) - lambda) < 1e-3 * lambda) return k;
    return -1;
  }

  bool by_logarithm_;
  std::array<double, depth> lambda_{}, position_{};
  Eigen::MatrixXd beta_ = Eigen::MatrixXd(0, depth), downhill_ = Eigen::MatrixXd(0, depth), residual_;
  Index recorded_ = 0;
};

}  // namespace foldwise::detail
