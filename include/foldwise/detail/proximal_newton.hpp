#pragma once

#include <algorithm>
#include <cmath>
#include <foldwise/core/penalty.hpp>
#include <foldwise/core/types.hpp>
#include <foldwise/detail/loss.hpp>
#include <foldwise/detail/path_history.hpp>
#include <foldwise/detail/products.hpp>
#include <foldwise/detail/quadratic_model.hpp>
#include <optional>

namespace foldwise::detail {

/// The largest miss of the optimality conditions of  loss + sum_j (l1_j |b_j| + l2_j b_j^2 / 2).
[[nodiscard]] inline double kkt_miss(VectorView beta, VectorView downhill, VectorView l1, VectorView l2) {
  double worst = 0;
  for (Index j = 0; j < beta.size(); ++j)
    worst = std::max(worst, kkt_miss(beta[j], downhill[j] - l2[j] * beta[j], l1[j]));
  return worst;
}

/// The penalty that a problem on a path has, and the one that is likely to follow.
struct PathStep {
  double lambda, next;
};

/// Minimises  loss(Z b) + sum_j (l1_j |b_j| + l2_j b_j^2 / 2)  over a working set of columns Z, starting each problem
/// from the last one's solution. Between calls the loss stands at the present coefficients.
template <Loss L, class Real = double>
class ProximalNewton {
 public:
  ProximalNewton(L& loss, Index rows, Index most_columns, double total_weight, bool ridge)
      : loss_(loss),
        most_columns_(most_columns),
        total_weight_(total_weight),
        z_(rows, 0),
        eta_(Eigen::VectorXd::Zero(rows)),
        trial_eta_(rows),
        value_(loss.evaluate(eta_)),
        model_(most_columns, total_weight),
        history_(rows, ridge) {}

  [[nodiscard]] Index size() const { return beta_.size(); }
  [[nodiscard]] const Eigen::VectorXd& beta() const { return beta_; }
  [[nodiscard]] const Eigen::VectorXd& downhill() const { return downhill_; }
  [[nodiscard]] bool recently_active(Index column) const { return beta_[column] != 0 || history_.was_active(column); }

  /// `load(k, out)` writes the k-th new column. Its coefficient starts at 0.
  template <class Load>
  void add_columns(Index count, const Load& load) {
    const Index first = size();
    reserve_columns(z_, z_.rows(), first, first + count, most_columns_);
    for (Index k = 0; k < count; ++k) load(k, z_.col(first + k));
    beta_.conservativeResizeLike(Eigen::VectorXd::Zero(first + count));
    downhill_.conservativeResize(first + count);
    transpose_times(z_.middleCols(first, count), loss_.residual(), downhill_.tail(count));
    history_.add_columns(z_.middleCols(first, count));
  }

  /// `kept` is increasing, and holds every column with a non-zero coefficient.
  void keep_columns(const Positions& kept) {
    for (Index k = 0; k < std::ssize(kept); ++k) z_.col(k) = z_.col(at(kept, k));
    beta_ = take(beta_, kept);
    downhill_ = take(downhill_, kept);
    history_.keep_columns(kept);
    stale_ = true;
  }

  /// Returns to an earlier solution. Columns that have been added since are 0.
  void move_to(const Eigen::VectorXd& beta) {
    beta_.setZero();
    beta_.head(beta.size()) = beta;
    times(columns(), beta_, eta_);
    value_ = loss_.evaluate(eta_);
    transpose_times(columns(), loss_.residual(), downhill_);
  }

  /// Rounds of a concave penalty's linear approximation on the quadratic model, which read no rows. They stay so near
  /// that the model holds. `l1` comes in as `slopes(beta())`, and goes out as the slopes where they ended.
  template <class Slopes>
  void reweigh_on_model(const Slopes& slopes, Eigen::VectorXd& l1, const Eigen::VectorX<Real>& l2, double tolerance) {
    if (stale_) return;
    trial_ = beta_;
    for (int round = 0; round < 30; ++round) {
      model_.minimise(loss_, columns(), beta_, downhill_, l1, l2, 0.1 * tolerance, trial_);
      if (!((trial_ - beta_).template lpNorm<Eigen::Infinity>() < 0.02)) return;
      anchor_ = slopes(trial_);
      l1.swap(anchor_);
      if ((l1 - anchor_).template lpNorm<Eigen::Infinity>() < tolerance) return;
    }
  }

  /// Marks the present solution as the one for `lambda` on a path.
  void record(double lambda) { history_.record(lambda, beta_, downhill_, loss_.residual()); }

  /// Iterates until the conditions are missed by `tolerance` at most, or rounding stops the progress. Returns the miss.
  /// On a path, the first step is a prediction from the recorded solutions.
  double solve(const Eigen::VectorX<Real>& l1, const Eigen::VectorX<Real>& l2, double tolerance,
               std::optional<PathStep> step) {
    double miss = kkt_miss(beta_, downhill_, l1, l2);
    int idle_steps = 0;  // those that gained nothing, though their Hessian was fresh
    for (int iteration = 0; miss > tolerance && iteration < most_iterations && idle_steps < 3; ++iteration) {
      const bool fresh = stale_;
      if (stale_) renew_hessian();
      const bool predicted = iteration == 0 && step && history_.can_predict();
      anchor_ = beta_;
      anchor_downhill_ = downhill_;
      if (predicted) history_.predict(step->lambda, anchor_, anchor_downhill_);
      trial_ = beta_;
      model_.minimise(loss_, columns(), anchor_, anchor_downhill_, l1, l2, 0.1 * tolerance, trial_);

      // Only a true Newton step is sure to lead downhill, so no other is worth halving.
      const int most_halvings = fresh && !predicted ? 40 : 0;
      const double before = objective(l1, l2);
      bool full_step = false;
      if (step && looks_ahead(*step, iteration)) {
        step_ahead(*step, l1, l2, tolerance);
        full_step = advance(l1, l2, before, most_halvings);
        find_both_gradients(step->next);
      } else {
        times(columns(), trial_, trial_eta_);
        full_step = advance(l1, l2, before, most_halvings);
        transpose_times(columns(), loss_.residual(), downhill_);
      }

      const double previous_miss = miss;
      miss = kkt_miss(beta_, downhill_, l1, l2);
      const bool slow = !full_step || miss > 0.5 * previous_miss;
      if (fresh && slow && no_worse(before, objective(l1, l2), total_weight_)) ++idle_steps;
      // Even a fresh Hessian needs two iterations, of which the first may have been taken ahead.
      const int needed_iterations = step && history_.has(step->next) ? 1 : 2;
      if (iteration >= needed_iterations) ++extra_iterations_;
      // A poor prediction is not the Hessian's fault.
      stale_ = (slow && !predicted) || extra_iterations_ > iterations_worth_a_hessian();
    }
    return miss;
  }

 private:
  static constexpr int most_iterations = 300;

  [[nodiscard]] auto columns() const { return z_.leftCols(size()); }

  static double penalty(const Eigen::VectorX<Real>& beta, const Eigen::VectorX<Real>& l1,
                        const Eigen::VectorX<Real>& l2) {
    return (beta.array().abs() * (l1.array() + 0.5 * l2.array() * beta.array().abs())).sum();
  }

  [[nodiscard]] double objective(const Eigen::VectorX<Real>& l1, const Eigen::VectorX<Real>& l2) const {
    return value_ + penalty(beta_, l1, l2);
  }

  /// The Hessian is renewed once the iterations lost to its age have cost as much as renewing it.
  [[nodiscard]] Index iterations_worth_a_hessian() const { return 2 + size() / 14; }

  void renew_hessian() {
    model_.refresh(loss_);
    stale_ = false;
    extra_iterations_ = 0;
  }

  /// Where tall columns outgrow the cache, a step's time goes to reading them twice. The same two passes can then take
  /// the first step for the next penalty too, once the history has a point for this one.
  bool looks_ahead(const PathStep& step, int iteration) {
    if (z_.rows() * size() < 200'000 || z_.rows() < 4 * size()) return false;
    if (!history_.can_predict() || history_.has(step.next)) return false;
    if (iteration > 0) record(step.lambda);
    return history_.has(step.lambda) && !history_.has(step.next);
  }

  /// Finds the scores of the trial point, and the residual of the next penalty's.
  void step_ahead(const PathStep& step, const Eigen::VectorX<Real>& l1, const Eigen::VectorX<Real>& l2,
                  double tolerance) {
    const double ratio = step.next / step.lambda;
    history_.predict(step.next, anchor_, anchor_downhill_);
    ahead_ = trial_;
    model_.minimise(loss_, columns(), anchor_, anchor_downhill_, ratio * l1, ratio * l2, tolerance, ahead_);
    by_row_.setZero(z_.rows(), 2);
    add_times<2>(columns(), {trial_.data(), ahead_.data()}, columns_from<2>(by_row_, 0, 0));
    trial_eta_ = by_row_.col(0);
    loss_.evaluate(by_row_.col(1));
    by_row_.col(1) = loss_.residual();
  }

  void find_both_gradients(double next) {
    by_row_.col(0) = loss_.residual();
    by_column_.resize(size(), 2);
    cross_product<2>(columns(), by_row_, by_column_);
    downhill_ = by_column_.col(0);
    history_.record(next, ahead_, by_column_.col(1), by_row_.col(1));
  }

  /// Moves to the trial point, or part of the way, or not at all. Returns whether it went all the way.
  bool advance(const Eigen::VectorX<Real>& l1, const Eigen::VectorX<Real>& l2, double to_beat, int most_halvings) {
    for (int halvings = 0; halvings <= most_halvings; ++halvings) {
      const double value = loss_.evaluate(trial_eta_);
      if (no_worse(value + penalty(trial_, l1, l2), to_beat, total_weight_)) {
        value_ = value;
        beta_.swap(trial_);
        eta_.swap(trial_eta_);
        return halvings == 0;
      }
      trial_ = (trial_ + beta_) / 2;
      trial_eta_ = (trial_eta_ + eta_) / 2;
    }
    loss_.evaluate(eta_);
    return false;
  }

  L& loss_;
  Index most_columns_;
  double total_weight_;
  Eigen::MatrixX<Real> z_;
  Eigen::VectorX<Real> beta_, downhill_, anchor_, anchor_downhill_, trial_, ahead_, eta_, trial_eta_;
  Eigen::MatrixX<Real> by_column_, by_row_;  ///< The trial point beside the one ahead.
  double value_;
  QuadraticModel<L> model_;
  PathHistory<> history_;
  bool stale_ = true;
  Index extra_iterations_ = 0;
};

}  // namespace foldwise::detail
