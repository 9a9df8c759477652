#pragma once

#include <foldwise/core/data_set.hpp>
#include <foldwise/core/error.hpp>
#include <foldwise/solver/penalized_path.hpp>
#include <foldwise/solver/penalty.hpp>
#include <foldwise/solver/penalty_grid.hpp>
#include <foldwise/survival/cox.hpp>
#include <foldwise/survival/penalized_cox_path.hpp>
#include <map>
#include <optional>
#include <string>
#include <utility>
#include <vector>

namespace foldwise {
namespace detail {

/// A Cox problem with its penalty weights. The unpenalized columns are fitted alone first: aliasing among them, or a
/// likelihood that is monotone in them, is the same at every penalty.
struct PenalizedCoxProblem : CoxProblem {
  Eigen::VectorXd weights;
  FitReport unpenalized;

  PenalizedCoxProblem(const SurvivalData& train, Ties ties, Eigen::VectorXd column_weights, const std::string& fitter)
      : CoxProblem(train, ties, fitter), weights(std::move(column_weights)) {
    Rows kept;
    for (Index j = 0; j < weights.size(); ++j)
      if (weights[j] == 0) kept.push_back(j);
    unpenalized = report_of(fit_unpenalized(*this, kept, Cox{}.max_iterations), kept, train.outcome().event_count());
    for (const Index j : unpenalized.aliased) weights[j] = infinity;
  }
};

/// A template only so that programs which fit no penalized model do not compile the solver.
template <class Problem>
[[nodiscard]] PenalizedCoxPath fit_cox_path(const SurvivalData& train, Problem problem, Ties ties, double alpha,
                                            VectorView grid) {
  Eigen::MatrixXd log_hazards(problem.loss.sweep().time_count(), grid.size());
  PathSolution solution = solve_path(problem.loss, problem.columns, problem.weights, alpha, grid, [&](Index k) {
    train.context().throw_if_cancelled();
    if (k >= 0) log_hazards.col(k) = problem.loss.log_hazard();
  });
  solution.beta.array().colwise() *= take(problem.columns.inverse_scale(), solution.columns).array();
  return PenalizedCoxPath({train.schema(), train.predictors().has_offset(), ties, grid, std::move(solution.kkt),
                           solution.columns, take(problem.columns.centre(), solution.columns), std::move(solution.beta),
                           baseline_without_hazard(train.outcome(), problem.loss.sweep().sets), std::move(log_hazards),
                           std::move(problem.unpenalized)});
}

}  // namespace detail

/// Minimises -log likelihood / n + penalty on columns scaled to variance 1, and reports on the scale of the data.
template <Penalty P>
struct PenalizedCox {
  std::optional<double> lambda{};  ///< The penalty for `fit`. Leave it out to fit a path or to tune.
  P penalty{};
  std::vector<std::string> keep{};               ///< Terms that are not penalized, such as clinical covariates.
  std::map<std::string, double> term_weights{};  ///< Multiples of lambda; 1 if not given.
  int path_length = 100;
  /// The smallest penalty of a path as a share of the largest. If not given: 0.01, or 0.001 with at least five events
  /// a column. Ridge takes the square of that.
  std::optional<double> min_lambda_ratio{};
  Ties ties = Ties::efron;

  [[nodiscard]] static std::string name() { return detail::concat("Cox", P::name); }

  [[nodiscard]] PenalizedCoxModel fit(const SurvivalData& train) const {
    if (!lambda) detail::reject(name() + ": lambda", "not set", "be given, or chosen by Tuned{strategy, resampler}");
    return fit_path(train, Eigen::VectorXd::Constant(1, *lambda)).at(0);
  }

  [[nodiscard]] Eigen::VectorXd grid(const SurvivalData& train) const {
    detail::PenalizedCoxProblem problem = prepare(train);
    return grid_of(train, problem);
  }

  [[nodiscard]] PenalizedCoxPath fit_path(const SurvivalData& train, VectorView grid) const {
    detail::require_grid(grid, name());
    return detail::fit_cox_path(train, prepare(train), ties, penalty.alpha, grid);
  }

  [[nodiscard]] PenalizedCoxPath fit_path(const SurvivalData& train) const {
    detail::PenalizedCoxProblem problem = prepare(train);
    const Eigen::VectorXd grid = grid_of(train, problem);
    return detail::fit_cox_path(train, std::move(problem), ties, penalty.alpha, grid);
  }

 private:
  [[nodiscard]] detail::PenalizedCoxProblem prepare(const SurvivalData& train) const {
    if (!(penalty.alpha >= 0 && penalty.alpha <= 1)) detail::reject(name() + ": alpha", penalty.alpha, "lie in [0, 1]");
    if (path_length < 1 || path_length > 10000) detail::reject(name() + ": path_length", path_length, "be 1 to 10000");
    if (min_lambda_ratio && !(*min_lambda_ratio >= 1e-12 && *min_lambda_ratio < 1))
      detail::reject(name() + ": min_lambda_ratio", *min_lambda_ratio, "be at least 1e-12 and less than 1");
    return {train, ties, detail::column_weights(train.schema(), keep, term_weights, name()), name()};
  }

  [[nodiscard]] Eigen::VectorXd grid_of(const SurvivalData& train, detail::PenalizedCoxProblem& problem) const {
    if (lambda)
      detail::reject(name() + ": lambda", *lambda, "be left out to tune or to fit a path, which would ignore it");
    const double usual = train.outcome().event_count() >= 5 * train.columns() ? 0.001 : 0.01;
    // The information of a standardized column is about the number of events.
    const double largest = detail::largest_penalty(problem.columns, problem.loss.residual(), problem.weights,
                                                   penalty.alpha, problem.loss.sweep().sets.event_weight.sum());
    return detail::geometric_grid(largest, min_lambda_ratio.value_or(penalty.alpha > 0 ? usual : usual * usual),
                                  path_length);
  }
};

using CoxLasso = PenalizedCox<LassoPenalty>;
using CoxRidge = PenalizedCox<RidgePenalty>;
using CoxElasticNet = PenalizedCox<ElasticNetPenalty>;

}  // namespace foldwise
