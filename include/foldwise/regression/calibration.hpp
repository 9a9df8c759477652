#pragma once

#include <concepts>
#include <foldwise/regression/least_squares.hpp>
#include <foldwise/validate/calibration.hpp>
#include <optional>

namespace foldwise {

namespace detail {

[[nodiscard]] inline ConfidenceInterval interval_of(const CoefficientTest& test) {
  return {.estimate = test.coefficient, .ends = {test.lower, test.upper}, .standard_error = test.standard_error};
}

}  // namespace detail

/// Predictions of a continuous outcome. The slope is that of the response on them.
template <std::same_as<RegressionOutcome> Outcome>
[[nodiscard]] Calibration calibration(const Outcome& outcome, VectorView predicted, std::optional<int> groups = {}) {
  detail::require_finite_scores(predicted, outcome.size());
  if (outcome.size() < 5)
    throw Error({"too_few_rows"}, detail::concat("too few rows for calibration: ", outcome.size(), ", and it needs 5"));
  const auto regress = [](const Eigen::MatrixXd& x, const Eigen::VectorXd& y, const Eigen::VectorXd& weight) {
    return detail::interval_of(LeastSquares::fit({x, y, {.weight = weight}}).tests().back());
  };
  const auto mean = [&](const Eigen::VectorXd& y, const Eigen::VectorXd& weight) {
    return regress(Eigen::MatrixXd(y.size(), 0), y, weight);
  };
  Calibration result{.groups = detail::calibration_groups(
                         predicted, outcome.weight(), groups, outcome.size() / 2, [&](const Rows& rows) {
                           return mean(detail::take(outcome.response(), rows), detail::take(outcome.weight(), rows));
                         })};
  result.level = mean(outcome.response() - predicted, outcome.weight());
  result.slope = regress(predicted, outcome.response(), outcome.weight());
  if (!result.slope.estimate.has_value()) result.slope = ConfidenceInterval::undefined("the predictions do not vary");
  result.level.name = "Observed - predicted";
  result.slope.name = "Slope";
  return result;
}

/// Of a cross-validation's or a test set's predictions. Throws an `Error` if a fold failed.
template <HeldOut V>
  requires std::same_as<DataOf<V>, RegressionData>
[[nodiscard]] Calibration calibration(const V& results, std::optional<int> groups = {}) {
  return detail::mean_calibration(results, results.scores(), groups,
                                  [](const RegressionOutcome& outcome, VectorView predicted, std::optional<int> count) {
                                    return calibration(outcome, predicted, count);
                                  });
}

/// A continuous outcome has no horizon.
template <HeldOut V, std::floating_point Time>
  requires std::same_as<DataOf<V>, RegressionData>
Calibration calibration(const V& results, Time time) = delete;

}  // namespace foldwise
