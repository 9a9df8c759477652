#pragma once

#include <algorithm>
#include <foldwise/core/types.hpp>
#include <foldwise/solver/products.hpp>

namespace foldwise::detail {

/// The last few solutions on a path, from which the next is predicted. Coefficients and gradients are extrapolated
/// together, by one polynomial in the path position. The pair then anchors a quadratic model, whose minimum places the
/// kinks where columns enter and leave, so only the smooth departure from a quadratic is left to the polynomial.
class PathHistory {
 public:
  explicit PathHistory(Index rows) : residual_(Eigen::MatrixXd::Zero(rows, depth)) {}

  [[nodiscard]] bool can_predict() const { return recorded_ >= 2; }

  void record(double position, const Eigen::VectorXd& beta, const Eigen::VectorXd& downhill,
              const Eigen::VectorXd& residual) {
    const Index slot = recorded_++ % depth;
    position_[slot] = position;
    beta_.col(slot) = beta;
    downhill_.col(slot) = downhill;
    residual_.col(slot) = residual;
  }

  void predict(double position, Eigen::VectorXd& beta, Eigen::VectorXd& downhill) const {
    const Index known = std::min(recorded_, depth);
    beta.setZero();
    downhill.setZero();
    for (Index k = 0; k < known; ++k) {
      double lagrange = 1;
      for (Index other = 0; other < known; ++other)
        if (other != k) lagrange *= (position - position_[other]) / (position_[k] - position_[other]);
      beta += lagrange * beta_.col(k);
      downhill += lagrange * downhill_.col(k);
    }
  }

  /// New working columns had coefficient 0, and the gradients that the stored residuals give.
  void add_columns(MatrixView z) {
    const Index size = beta_.rows() + z.cols();
    beta_.conservativeResizeLike(Eigen::MatrixXd::Zero(size, depth));
    downhill_.conservativeResizeLike(Eigen::MatrixXd::Zero(size, depth));
    for (Index k = 0; k < std::min(recorded_, depth); ++k)
      transpose_times(z, residual_.col(k), downhill_.col(k).tail(z.cols()));
  }

  [[nodiscard]] bool was_active(Index column) const { return !beta_.row(column).isZero(0); }

  void keep_columns(const Rows& kept) {
    const Index size = std::ssize(kept);
    for (Eigen::MatrixXd* matrix : {&beta_, &downhill_}) {
      for (Index k = 0; k < size; ++k) matrix->row(k) = matrix->row(at(kept, k));
      matrix->conservativeResize(size, depth);
    }
  }

 private:
  static constexpr Index depth = 3;

  Eigen::Array<double, depth, 1> position_ = Eigen::Array<double, depth, 1>::Zero();
  Eigen::MatrixXd beta_ = Eigen::MatrixXd(0, depth), downhill_ = Eigen::MatrixXd(0, depth), residual_;
  Index recorded_ = 0;
};

}  // namespace foldwise::detail
