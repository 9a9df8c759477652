#pragma once

#include <algorithm>
#include <cmath>
#include <foldwise/core/detail/reductions.hpp>
#include <foldwise/core/types.hpp>
#include <foldwise/detail/cholesky.hpp>
#include <foldwise/detail/loss.hpp>
#include <foldwise/detail/products.hpp>
#include <foldwise/detail/standardizer.hpp>
#include <utility>

namespace foldwise::detail {

struct NewtonResult {
  Eigen::VectorXd beta;
  Cholesky hessian;    ///< At the solution. Aliased columns are cut loose.
  Positions aliased;   ///< Constant, or a combination of earlier columns. Their coefficients are 0.
  Positions infinite;  ///< The loss falls for ever along these.
  double value = 0;
  double value_at_zero = 0;
  double decrement_at_zero = 0;  ///< g' inverse(H) g: the score test.
  int iterations = 0;
  bool converged = false;
};

/// Minimises loss(Z b) by Newton steps with step halving, for standardized columns. The loss is left at the solution.
template <Loss L>
class Newton {
 public:
  Newton(L& loss, MatrixView z, double total_weight)
      : loss_(loss),
        z_(z),
        total_weight_(total_weight),
        eta_(Eigen::VectorXd::Zero(z.rows())),
        gradient_(z.cols()),
        step_(z.cols()),
        floor_(z.cols()),
        hessian_(z.cols(), z.cols()) {}

  [[nodiscard]] NewtonResult solve(int most_iterations) && {
    result_.value_at_zero = begin_at(Eigen::VectorXd::Zero(z_.cols()));
    double size = find_step();
    result_.decrement_at_zero = dot(gradient_, step_);
    while (size > tolerance && result_.iterations < most_iterations && advance()) {
      ++result_.iterations;
      const double previous = size;
      // Near the solution the last Hessian gains as many digits as are needed. The final one is always exact.
      if (previous < 0.03) size = find_step();
      if (size > tolerance && size < 1e-4 && size < 0.01 * previous) continue;
      refresh(nullptr);
      size = find_step();
      if (diverges()) break;
    }
    result_.converged = size <= tolerance || !result_.infinite.empty();
    return std::move(result_);
  }

  /// For a search among models, which needs only the least value, to about 1e-7, and only if that is under `to_beat`.
  /// Otherwise the result's value is some other number that is not. A start that is worse than `start_under`, or at
  /// which columns look aliased, gives way to 0.
  ///
  /// If Newton's step changes the scores over a range of at most 1, the probabilities p (1 + change - mean change)
  /// within each risk set are feasible for the dual. The duality gap is their divergence from p, which is at most
  /// the chi-square distance, g' inverse(H) g. So no point gains more than that.
  [[nodiscard]] NewtonResult search(VectorView start, double start_under, double to_beat) && {
    if (!(begin_at(start) <= start_under && result_.aliased.empty())) begin_at(Eigen::VectorXd::Zero(z_.cols()));
    for (; result_.iterations < 100; ++result_.iterations) {
      find_step();
      const double gain = dot(gradient_, step_);
      if (gain < 1e-5 || result_.value - gain > to_beat) {
        times(z_, step_, eta_);
        if (greatest_of(eta_) - least_of(eta_) <= 1) {
          result_.beta += step_;
          result_.value -= gain / 2;
          break;
        }
      }
      if (diverges() || !advance()) break;
      refresh(nullptr);
    }
    return std::move(result_);
  }

 private:
  static constexpr double tolerance = 1e-9;

  double begin_at(VectorView start) {
    result_.beta = start;
    result_.aliased.clear();
    if (start.isZero(0)) {
      eta_.setZero();
    } else {
      times(z_, start, eta_);
    }
    result_.value = loss_.evaluate(eta_);
    transpose_times(z_, loss_.residual(), gradient_);
    refresh(&result_.aliased);
    return result_.value;
  }

  /// Aliasing is decided once, at the start. Later a tiny pivot means divergence, and the column must keep moving.
  void refresh(Rows* aliased) {
    loss_.linearize();
    loss_.hessian(z_, hessian_);
    for (Index j = 0; j < floor_.size(); ++j)
      floor_[j] = aliased != nullptr ? 1e-11 * hessian_(j, j) + 1e-20 * total_weight_ : 1e-15 * hessian_(j, j) + 1e-100;
    for (const Index j : result_.aliased) {
      for (Index k = 0; k < floor_.size(); ++k) hessian_(j, k) = hessian_(k, j) = 0;
      floor_[j] = 1;
    }
    result_.hessian.factor(hessian_, floor_, aliased);
  }

  /// Returns the step's largest entry, relative to the coefficient where that exceeds 1.
  double find_step() {
    for (const Index j : result_.aliased) gradient_[j] = 0;
    step_ = gradient_;
    result_.hessian.solve(step_);
    double size = 0;
    for (Index j = 0; j < step_.size(); ++j) {
      const double its = std::abs(step_[j]) / std::max(1.0, std::abs(result_.beta[j]));
      size = std::isnan(its) ? infinity : std::max(size, its);
    }
    return size;
  }

  bool advance() {
    for (int halvings = 0; halvings < 60; ++halvings, step_ /= 2) {
      trial_ = result_.beta + step_;
      times(z_, trial_, eta_);
      const double value = loss_.evaluate(eta_);
      if (!no_worse(value, result_.value, total_weight_)) continue;
      result_.value = value;
      result_.beta.swap(trial_);
      transpose_times(z_, loss_.residual(), gradient_);
      return true;
    }
    times(z_, result_.beta, eta_);
    loss_.evaluate(eta_);
    return false;
  }

  /// Along a monotone direction each step gains 1/e of what the last did, yet stays as long. At a finite optimum the
  /// step shrinks with the gain.
  bool diverges() {
    if (!(dot(gradient_, step_) < 1e-9 * total_weight_ / static_cast<double>(z_.rows()))) return false;
    for (Index j = 0; j < step_.size(); ++j)
      if (std::abs(step_[j]) > 1e-3 * (1 + std::abs(result_.beta[j]))) result_.infinite.push_back(j);
    return !result_.infinite.empty();
  }

  L& loss_;
  MatrixView z_;
  double total_weight_;
  Eigen::VectorXd eta_, gradient_, step_, trial_, floor_;
  Eigen::MatrixXd hessian_;
  NewtonResult result_;
};

/// Fits the given columns, and leaves the loss at the solution.
template <Loss L>
[[nodiscard]] NewtonResult fit_unpenalized(L& loss, Standardizer& source, const Positions& columns,
                                           int most_iterations) {
  require_fewer_than_rows(source, columns);
  return Newton<L>(loss, source.load(columns), source.total_weight()).solve(most_iterations);
}

}  // namespace foldwise::detail
