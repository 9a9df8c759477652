#pragma once

#include <algorithm>
#include <cmath>
#include <foldwise/core/context.hpp>
#include <foldwise/core/error.hpp>
#include <foldwise/core/types.hpp>
#include <foldwise/detail/cholesky.hpp>
#include <iterator>
#include <limits>
#include <set>
#include <utility>
#include <vector>

namespace foldwise {

/// A point where the active set changes. Between knots the coefficients are linear in lambda.
struct Knot {
  double lambda = 0;
  double l1_norm = 0;               ///< Of the penalized coefficients, on columns of variance 1.
  double mean_squared_error = 0;    ///< On the training rows.
  Positions entering{}, leaving{};  ///< The columns that do so here.
};

namespace detail {

struct LarsKnots {
  struct Entry {
    Index column;
    double beta;
  };

  std::vector<Knot> knots;
  std::vector<std::vector<Entry>> coefficients;  ///< For each knot, those that are not 0.
};

/// The path ends early at the first knot that meets any of these.
struct LarsLimits {
  double lambda = 0;
  Index steps = std::numeric_limits<Index>::max();
  Index columns = std::numeric_limits<Index>::max();  ///< Non-zero and penalized.
};

/// Least angle regression and its lasso modification (Efron, Hastie, Johnstone and Tibshirani 2004), for columns and a
/// response of variance 1. Every active column has the correlation sign * lambda with the residual, so as lambda falls
/// by 1 their coefficients move by inverse(G) sign. An unpenalized column is always active, with sign 0.
///
/// One column enters or leaves at a time. At a tie the steps have length 0 and the lowest column goes first: that is
/// Murty's rule for the complementarity problem which decides who may stay, and it cannot cycle.
template <class Columns>
class Lars {
 public:
  /// `rank` bounds the number of active columns. `variance` is 1, or 0 for a constant response.
  Lars(Columns& columns, bool lasso, Index rank, double variance)
      : w_(columns), lasso_(lasso), rank_(rank), error_(variance) {}

  [[nodiscard]] LarsKnots solve(const Positions& kept, const LarsLimits& limits, const Context& context) && {
    fit_kept(kept);
    // No correlation is over 1. The first step comes down from above that to the first knot, and moves nothing.
    lambda_ = 2;
    for (Index pivots = 0;; ++pivots) {
      if (pivots % 64 == 0) context.throw_if_cancelled();
      if (pivots > 100 * (rank_ + 10))
        throw Error({"fit_failed"}, "the LARS path did not end; the columns are too nearly collinear");
      const Change change = next_change();
      if (change.lambda < lambda_ * (1 - tie) || result_.knots.empty()) {
        move_to(change);
        const Index penalized = std::ssize(result_.coefficients.back()) - kept_;
        if (lambda_ <= limits.lambda || std::ssize(result_.knots) > limits.steps || penalized >= limits.columns) break;
      }
      apply(change);
      w_.trim(active(), lambda_);
    }
    return std::move(result_);
  }

 private:
  static constexpr double tie = 1e-11;      ///< Knots this near, relatively, are one.
  static constexpr double noise = 1e-12;    ///< A correlation this small is rounding.
  static constexpr double spanned = 1e-11;  ///< A smaller pivot marks a combination of the active columns.

  /// What happens next: `slot` enters with `sign`, or leaves if it is active. At the end of the path there is no slot.
  struct Change {
    double lambda = 0;
    Index slot = -1;
    double sign = 0;
  };

  [[nodiscard]] Index active() const { return factor_.size(); }

  void fit_kept(const Positions& kept) {
    for (const Index j : kept) {
      const Index slot = std::find(w_.column.begin(), w_.column.end(), j) - w_.column.begin();
      enter(slot, 0);
    }
    kept_ = active();
    Eigen::VectorXd fit = w_.correlation.head(kept_);
    factor_.solve(fit);
    error_ -= fit.dot(w_.correlation.head(kept_));
    std::copy(fit.begin(), fit.end(), beta_.begin());
    w_.aim(fit);
    w_.advance(1, kept_);
  }

  [[nodiscard]] Change next_change() {
    direction_.resize(active());
    by_factor_.resize(active());
    for (Index k = 0; k < active(); ++k) by_factor_[k] = at(sign_, at(slot_of_row_, k));
    factor_.solve(by_factor_);
    for (Index k = 0; k < active(); ++k) direction_[at(slot_of_row_, k)] = by_factor_[k];
    w_.aim(direction_);

    Change next;
    // Were it to go on to lambda = 0, a coefficient would end at `last`. It leaves if that is past 0.
    for (Index slot = kept_; lasso_ && slot < active(); ++slot) {
      const double last = at(beta_, slot) + lambda_ * direction_[slot];
      if (at(sign_, slot) * last < -100 * noise) consider({last / direction_[slot], slot, 0}, next);
    }
    for (Index seen = active(); active() < rank_;) {
      for (; seen < w_.size(); ++seen) consider_entry(seen, next);
      const bool again = w_.admit(lambda_ - next.lambda, next.lambda);
      for (; seen < w_.size(); ++seen) consider_entry(seen, next);
      if (!again) break;
    }
    return next;
  }

  /// Likewise a correlation would end at `last`, so it meets the bound on that side.
  void consider_entry(Index slot, Change& next) const {
    const double last = w_.correlation[slot] - lambda_ * w_.slope[slot];
    const double sign = std::copysign(1.0, last);
    const double closing = 1 - sign * w_.slope[slot];
    if (sign * last <= noise || sign * last < next.lambda * (1 - tie) * closing ||
        passed_over_.contains(at(w_.column, slot)))
      return;
    consider({closing > 0 ? sign * last / closing : lambda_, slot, sign}, next);
  }

  void consider(Change change, Change& next) const {
    change.lambda = std::min(change.lambda, lambda_);
    if (change.lambda < next.lambda * (1 - tie)) return;
    if (change.lambda > next.lambda * (1 + tie) || at(w_.column, change.slot) < at(w_.column, next.slot)) next = change;
  }

  void move_to(const Change& change) {
    const double length = lambda_ - change.lambda;
    Knot knot{.lambda = change.lambda};
    std::vector<LarsKnots::Entry> entries;
    entries.reserve(beta_.size());
    for (Index slot = 0; slot < active(); ++slot) {
      double& beta = at(beta_, slot) += length * direction_[slot];
      error_ -= length * (lambda_ + change.lambda) * at(sign_, slot) * direction_[slot];
      // At a tie, or at the end of a perfect fit, others reach 0 too.
      if (slot == change.slot || std::abs(beta) <= (change.slot < 0 ? 100 : 1) * noise) beta = 0;
      if (beta != 0 || slot < kept_) entries.push_back({at(w_.column, slot), beta});
      if (slot >= kept_) knot.l1_norm += std::abs(beta);
    }
    w_.advance(length, active());
    lambda_ = change.lambda;
    knot.mean_squared_error = std::max(0.0, error_);
    result_.knots.push_back(std::move(knot));
    result_.coefficients.push_back(std::move(entries));
  }

  /// A column that enters and leaves at one knot is listed under neither.
  void apply(const Change& change) {
    const Index column = at(w_.column, change.slot);
    Knot& knot = result_.knots.back();
    if (change.slot < active()) {
      leave(change.slot);
      if (std::erase(knot.entering, column) == 0) knot.leaving.push_back(column);
    } else if (enter(change.slot, change.sign) && std::erase(knot.leaving, column) == 0) {
      knot.entering.push_back(column);
    }
  }

  /// Fails, and passes the column over, if the active ones span it.
  bool enter(Index slot, double sign) {
    const Index place = active();
    w_.swap(slot, place);
    direction_.resize(place + 1);
    w_.cross(place, direction_);
    if (factor_.append(take(direction_, slot_of_row_), direction_[place], spanned) <= spanned) {
      factor_.remove(place);
      passed_over_.insert(at(w_.column, place));
      return false;
    }
    slot_of_row_.push_back(place);
    beta_.push_back(0);
    sign_.push_back(sign);
    return true;
  }

  /// The last active column takes the slot. Its row of the factor stays where it is.
  void leave(Index slot) {
    const auto row = std::find(slot_of_row_.begin(), slot_of_row_.end(), slot);
    factor_.remove(row - slot_of_row_.begin());
    slot_of_row_.erase(row);
    std::replace(slot_of_row_.begin(), slot_of_row_.end(), active(), slot);
    w_.correlation[slot] = at(sign_, slot) * lambda_;
    w_.swap(slot, active());
    for (std::vector<double>* values : {&beta_, &sign_}) {
      at(*values, slot) = values->back();
      values->pop_back();
    }
    passed_over_.clear();
  }

  Columns& w_;
  bool lasso_;
  Index rank_;
  double error_;
  double lambda_ = 0;
  Index kept_ = 0;
  Cholesky factor_;
  Rows slot_of_row_;                 ///< For each row of the factor.
  std::vector<double> beta_, sign_;  ///< By slot.
  Eigen::VectorXd direction_, by_factor_;
  std::set<Index> passed_over_;
  LarsKnots result_;
};

}  // namespace detail
}  // namespace foldwise
