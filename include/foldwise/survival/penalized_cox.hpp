#pragma once

#include <foldwise/core/data_set.hpp>
#include <foldwise/solver/penalized_fitter.hpp>
#include <foldwise/solver/penalized_path.hpp>
#include <foldwise/survival/cox.hpp>
#include <foldwise/survival/penalized_cox_path.hpp>
#include <string>
#include <string_view>
#include <utility>

namespace foldwise {
namespace detail {

/// A Cox problem with its penalty weights. The unpenalized columns are fitted alone first: aliasing among them, or a
/// likelihood that is monotone in them, is the same at every penalty.
struct PenalizedCoxProblem : CoxProblem {
  using Data = SurvivalData;
  using TiesOption = Ties;
  static constexpr std::string_view prefix = "Cox";

  Ties ties;
  Eigen::VectorXd weights;
  FitReport unpenalized;

  PenalizedCoxProblem(const SurvivalData& train, Ties method, Eigen::VectorXd column_weights, const std::string& fitter)
      : CoxProblem(train, method, fitter), ties(method), weights(std::move(column_weights)) {
    const Rows kept = unpenalized_columns(weights);
    unpenalized = report_of(fit_unpenalized(loss, columns, kept, Cox{}.max_iterations), kept, informative_rows());
    for (const Index j : unpenalized.aliased) weights[j] = infinity;
  }

  [[nodiscard]] Index informative_rows() const { return loss.sweep().denominator.size(); }

  /// The information of a standardized column is about the weight of the events.
  [[nodiscard]] double largest_penalty(double alpha) {
    return detail::largest_penalty(columns, loss.residual(), weights, alpha, loss.sweep().sets.event_weight.sum());
  }

  template <Penalty P>
  [[nodiscard]] PenalizedCoxPath solve(const SurvivalData& train, const P& penalty, VectorView grid) {
    Eigen::MatrixXd log_hazards(loss.sweep().time_count(), grid.size());
    PathSolution solution = solve_path(loss, columns, weights, penalty.alpha, grid, [&](Index k) {
      train.context().throw_if_cancelled();
      if (k >= 0) log_hazards.col(k) = loss.log_hazard();
    });
    solution.beta.array().colwise() *= take(columns.inverse_scale(), solution.columns).array();
    LinearScores scores{train.schema(), solution.columns, take(columns.centre(), solution.columns),
                        std::move(solution.beta), train.predictors().has_offset()};
    return PenalizedCoxPath({std::move(scores), ties, grid, std::move(solution.kkt),
                             baseline_without_hazard(train.outcome(), loss.sweep().sets), std::move(log_hazards),
                             unpenalized});
  }
};

}  // namespace detail

using CoxLasso = Penalized<detail::PenalizedCoxProblem, LassoPenalty>;
using CoxRidge = Penalized<detail::PenalizedCoxProblem, RidgePenalty>;
using CoxElasticNet = Penalized<detail::PenalizedCoxProblem, ElasticNetPenalty>;

}  // namespace foldwise
