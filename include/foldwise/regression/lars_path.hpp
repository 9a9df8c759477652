#pragma once

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <foldwise/core/detail/text_table.hpp>
#include <foldwise/regression/detail/linear_problem.hpp>
#include <foldwise/regression/lars_solver.hpp>
#include <foldwise/regression/linear_model.hpp>
#include <ostream>
#include <utility>
#include <vector>

namespace foldwise {

/// How a point on a LARS path is named.
enum class PathIndex : std::uint8_t {
  fraction,  ///< Of the L1 norm at the path's end, from 0 to 1.
  lambda,    ///< Of RSS / (2n) + lambda * L1, on columns of variance 1.
  step,      ///< Knots passed; 0 is the model with no penalized column.
};

namespace detail {

inline void require_path_point(PathIndex index, double value) {
  if (index == PathIndex::fraction && !(value >= 0 && value <= 1)) refuse_value("the fraction", value, "lie in [0, 1]");
  if (!(value >= 0)) refuse_value(index == PathIndex::lambda ? "lambda" : "the step", value, "be at least 0");
}

}  // namespace detail

/// An exact, piecewise linear path, stored as its knots' non-zero coefficients.
class LarsPath {
 public:
  template <class = void>
  LarsPath(const detail::LinearProblem& problem, const Positions& kept, detail::LarsKnots standardized)
      : knots_(std::move(standardized.knots)), coefficients_(std::move(standardized.coefficients)) {
    for (Knot& knot : knots_) {
      knot.lambda *= problem.scale;
      knot.l1_norm *= problem.scale;
      knot.mean_squared_error *= problem.scale * problem.scale;
    }
    // Entries come to refer to the columns that are ever used, and to the scale of the data.
    Positions position = detail::filled<Index>(problem.columns.columns(), -1);
    for (const auto& entries : coefficients_)
      for (const auto& entry : entries) detail::at(position, entry.column) = 0;
    Positions used;
    for (Index j = 0; j < std::ssize(position); ++j) {
      if (detail::at(position, j) < 0) continue;
      detail::at(position, j) = std::ssize(used);
      used.push_back(j);
    }
    for (auto& entries : coefficients_)
      for (auto& [column, beta] : entries) {
        beta *= problem.scale * problem.columns.inverse_scale()[column];
        column = detail::at(position, column);
      }
    blank_ = problem.scores(used, Eigen::MatrixXd(std::ssize(used), 0));
    l1_weight_ = detail::take(problem.columns.inverse_scale(), used).cwiseInverse();
    for (const Index j : kept)
      if (detail::at(position, j) >= 0) l1_weight_[detail::at(position, j)] = 0;
  }

  /// By decreasing lambda. The first has no penalized column.
  [[nodiscard]] const std::vector<Knot>& knots() const& { return knots_; }
  [[nodiscard]] std::vector<Knot> knots() const&& { return knots_; }

  /// A lambda above the first knot gives the first model, and a step past the last gives the last.
  [[nodiscard]] LinearModel at_fraction(double fraction) const { return at(PathIndex::fraction, fraction); }
  [[nodiscard]] LinearModel at_lambda(double lambda) const { return at(PathIndex::lambda, lambda); }
  [[nodiscard]] LinearModel at_step(Index step) const { return at(PathIndex::step, static_cast<double>(step)); }
  [[nodiscard]] LinearModel at(PathIndex index, double value) const {
    return on_grid(index, Eigen::VectorXd::Constant(1, value)).at(0);
  }

  [[nodiscard]] LinearPath on_grid(PathIndex index, VectorView grid) const {
    detail::LinearScores scores = blank_;
    scores.slopes.resize(scores.centre.size(), grid.size());
    for (Index k = 0; k < grid.size(); ++k) {
      const auto [knot, share] = locate(index, grid[k]);
      scores.slopes.col(k) = share * slopes_at(knot);
      if (share < 1) scores.slopes.col(k) += (1 - share) * slopes_at(knot - 1);
    }
    return {std::move(scores), grid};
  }

  friend std::ostream& operator<<(std::ostream& out, const LarsPath& path) {
    detail::TextTable table({"step", "lambda", "L1 norm", "training MSE"}, 0);
    for (Index k = 0; k < std::ssize(path.knots_); ++k) {
      const Knot& knot = detail::at(path.knots_, k);
      std::string changes;
      for (const Index j : knot.entering) changes += '+' + path.blank_.schema.column_name(j) + ' ';
      for (const Index j : knot.leaving) changes += '-' + path.blank_.schema.column_name(j) + ' ';
      table.add({detail::concat(k), detail::significant(knot.lambda), detail::significant(knot.l1_norm),
                 detail::significant(knot.mean_squared_error)},
                changes);
    }
    return out << table;
  }

 private:
  [[nodiscard]] Eigen::VectorXd slopes_at(Index knot) const {
    Eigen::VectorXd slopes = Eigen::VectorXd::Zero(l1_weight_.size());
    for (const auto& [column, beta] : detail::at(coefficients_, knot)) slopes[column] = beta;
    return slopes;
  }

  /// A LAR coefficient may pass through 0 between knots, where the norm has a corner. The norm is convex, so Newton's
  /// steps from the far end reach the `target` exactly, one corner at a time.
  [[nodiscard]] double share_for_norm(Index knot, double target) const {
    const Eigen::VectorXd from = slopes_at(knot - 1).cwiseProduct(l1_weight_);
    const Eigen::VectorXd to = slopes_at(knot).cwiseProduct(l1_weight_);
    double share = 1;
    for (Index corner = 0; corner <= from.size(); ++corner) {
      double excess = -target;
      double slope = 0;
      for (Index j = 0; j < from.size(); ++j) {
        const double change = to[j] - from[j];
        const double here = from[j] + share * change;
        excess += std::abs(here);
        slope += here == 0 ? -std::abs(change) : std::copysign(1.0, here) * change;
      }
      if (excess <= 1e-14 * target) break;
      share -= excess / slope;
    }
    return std::clamp(share, 0.0, 1.0);
  }

  /// The first knot at or past `value`, and how far the point is towards it from the knot before.
  [[nodiscard]] std::pair<Index, double> locate(PathIndex index, double value) const {
    detail::require_path_point(index, value);
    const Index last = std::ssize(knots_) - 1;
    if (index == PathIndex::fraction && value == 1) return {last, 1};
    const auto progress = [&](Index k) {
      if (index == PathIndex::step) return static_cast<double>(k);
      return index == PathIndex::lambda ? -detail::at(knots_, k).lambda : detail::at(knots_, k).l1_norm;
    };
    const double target =
        index == PathIndex::fraction ? value * progress(last) : (index == PathIndex::lambda ? -value : value);
    Index k = 0;
    while (k < last && progress(k) < target) ++k;
    if (k == 0 || progress(k) <= target) return {k, 1};
    if (index == PathIndex::fraction) return {k, share_for_norm(k, target)};
    return {k, (target - progress(k - 1)) / (progress(k) - progress(k - 1))};
  }

  std::vector<Knot> knots_;
  std::vector<std::vector<detail::LarsKnots::Entry>> coefficients_;
  detail::LinearScores blank_;  ///< Everything but the slopes.
  Eigen::VectorXd l1_weight_;   ///< A used column's standard deviation, or 0 if it is kept.
};

}  // namespace foldwise
