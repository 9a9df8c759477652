#pragma once

#include <algorithm>
#include <foldwise/core/types.hpp>
#include <foldwise/detail/active_set.hpp>
#include <foldwise/detail/dual_newton.hpp>
#include <foldwise/detail/loss.hpp>
#include <foldwise/detail/products.hpp>

namespace foldwise::detail {

/// The penalized second-order model of a loss on the working columns. Its Hessian is exact for the point of the last
/// `refresh`, and is reused at other points: it sets the pace of convergence, never the solution.
template <Loss L, class Real = double>
class QuadraticModel {
 public:
  QuadraticModel(Index most_columns, double total_weight) : most_columns_(most_columns), total_weight_(total_weight) {}

  /// Takes the Hessian where the loss now stands.
  void refresh(L& loss) {
    loss.linearize();
    rooted_ = 0;
    crossed_ = 0;
    ridge_.resize(0);
    solver_.forget();
    dual_solver_.forget();
  }

  /// Moves `x` to the minimum of the model whose loss has the gradient -`downhill` at `anchor`.
  void minimise(L& loss, MatrixView z, const Eigen::VectorXd& anchor, const Eigen::VectorXd& downhill,
                const Eigen::VectorX<Real>& l1, const Eigen::VectorX<Real>& l2, double slack, Eigen::VectorX<Real>& x) {
    const Index size = z.cols();
    // The dual is the less exact with unpenalized columns, so it waits until it is much the quicker.
    const Index primal_limit = std::max<Index>(loss.root_rows(), 128);
    if (size > primal_limit && (x.array() != 0 && l2.array() > 0).count() > primal_limit) {
      extend_root(loss, z);
      dual_solver_.minimise(root_.leftCols(size), anchor, downhill, l1, l2, x);
      return;
    }
    extend_gram(loss, z);
    auto h = gram_.topLeftCorner(size, size);
    // The ridge term in H may be off too, where a new factor costs many iterations. Once it is overtaken, the penalty
    // is on its way down a path, so the new one is set ahead of it.
    const double lag = size > 100 ? 0.3 : 0;
    const bool overtaken = ((ridge_ - l2.head(ridge_.size())).array().abs() > lag * ridge_.array()).any();
    const double lead = overtaken && lag > 0 ? 0.8 : 1;
    if (overtaken) solver_.forget();
    const Index current = overtaken ? 0 : ridge_.size();
    ridge_.conservativeResize(size);
    for (Index j = current; j < size; ++j) {
      ridge_[j] = lead * l2[j];
      h(j, j) = (1 + ActiveSet<>::damping) * diagonal_[j] + 1e-15 * total_weight_ + ridge_[j];
    }
    work_ = anchor - x;
    slope_.setZero(size);
    if (!work_.isZero(0)) times(h, work_, slope_);
    slope_ += downhill - l2.cwiseProduct(anchor);
    solver_.minimise(h, l1, anchor, slack, x, slope_);
  }

 private:
  void extend_root(L& loss, MatrixView z) {
    reserve_columns(root_, loss.root_rows(), rooted_, z.cols(), most_columns_);
    loss.root(z.rightCols(z.cols() - rooted_), root_.middleCols(rooted_, z.cols() - rooted_));
    rooted_ = z.cols();
  }

  void extend_gram(L& loss, MatrixView z) {
    const Index size = z.cols();
    const Index added = size - crossed_;
    if (added == 0) return;
    if (size > gram_.rows()) {
      const Index room = std::min(most_columns_, size + size / 2 + 32);
      require_room(8.0 * static_cast<double>(size * size), "use fewer columns", "the Hessian of ", size, " columns");
      gram_.conservativeResize(room, room);
    }
    if (crossed_ == 0) {
      loss.hessian(z, gram_.topLeftCorner(size, size));
      mirror(gram_.topLeftCorner(size, size));
    } else {
      Eigen::MatrixXd curved(z.rows(), added);
      loss.curve(z.rightCols(added), curved);
      cross_product(z, curved, gram_.block(0, crossed_, size, added));
      for (Index j = crossed_; j < size; ++j) gram_.row(j).head(j) = gram_.col(j).head(j).transpose();
    }

    diagonal_.conservativeResize(size);
    diagonal_.tail(added) = gram_.diagonal().segment(crossed_, added);

    crossed_ = size;
  }

  Index most_columns_;
  double total_weight_;
  Eigen::MatrixX<Real> root_, gram_;
  Index rooted_ = 0, crossed_ = 0;         ///< How many columns have a root, and how many have Gram entries.
  Eigen::VectorX<Real> diagonal_, ridge_;  ///< The two parts of the diagonal of `gram_`.
  Eigen::VectorX<Real> work_, slope_;
  ActiveSet<> solver_;
  DualNewton<> dual_solver_;
};

}  // namespace foldwise::detail
