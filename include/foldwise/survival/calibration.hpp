#pragma once

#include <algorithm>
#include <cmath>
#include <concepts>
#include <foldwise/core/confidence_interval.hpp>
#include <foldwise/core/detail/sort.hpp>
#include <foldwise/regression/least_squares.hpp>
#include <foldwise/survival/cox.hpp>
#include <foldwise/survival/curves.hpp>
#include <optional>
#include <ostream>
#include <string>
#include <vector>

namespace foldwise {

/// Predictions against what was observed: risks by a horizon, or a continuous outcome.
struct Calibration {
  struct Group {
    double rows = 0;
    Estimate predicted = missing;
    ConfidenceInterval observed{};
  };

  std::optional<double> time{};
  std::vector<Group> groups{};  ///< By increasing prediction. Ties stay together, so one may be empty.
  ConfidenceInterval level{};   ///< Observed over expected risk, ideally 1; or observed less predicted, ideally 0.
  ConfidenceInterval slope{};   ///< Ideally 1. Under 1, the predictions are too extreme.
  std::vector<std::string> cautions{};

  friend std::ostream& operator<<(std::ostream& out, const Calibration& result) {
    using detail::cell_of;
    detail::TextTable table({"group", "rows", "predicted", "observed", "lower 95%", "upper 95%"});
    for (int number = 0; const auto& [rows, predicted, observed] : result.groups)
      if (rows > 0)
        table.add({detail::concat(++number), detail::fixed(rows, 0), cell_of(predicted), cell_of(observed.estimate),
                   cell_of(observed.ends.lower), cell_of(observed.ends.upper)},
                  observed.ends.lower.reason());
    out << (result.time ? detail::concat("Calibration of the risk by time ", *result.time, '\n') : "Calibration\n")
        << table << result.level << result.slope;
    for (const std::string& caution : result.cautions) out << "Note: " << caution << ".\n";
    return out;
  }
};

namespace detail {

/// `observe(rows)` for groups of equal size. Without a number of groups, each has about ten of `size`, from 2 to 10.
template <class Observe>
[[nodiscard]] std::vector<Calibration::Group> calibration_groups(VectorView predicted, VectorView weight,
                                                                 std::optional<int> wanted, Index size,
                                                                 const Observe& observe) {
  if (wanted && (*wanted < 1 || *wanted > 100)) reject("calibration: groups", *wanted, "be 1 to 100");
  const int count = wanted.value_or(static_cast<int>(std::clamp<Index>(size / 10, 2, 10)));
  std::vector<double> shares;
  for (int g = 1; g < count; ++g) shares.push_back(static_cast<double>(g) / count);
  std::vector<Calibration::Group> groups;
  for (const Rows& rows : grouped(predicted, quantiles(predicted, shares))) {
    groups.emplace_back();
    if (rows.empty()) continue;
    const Eigen::VectorXd its = take(weight, rows);
    groups.back() = {static_cast<double>(rows.size()), take(predicted, rows).dot(its) / its.sum(), observe(rows)};
  }
  return groups;
}

/// One less Kaplan-Meier, with its log-log interval, over `unit`.
[[nodiscard]] inline ConfidenceInterval observed_risk(const SurvivalOutcome& outcome, double time, double unit = 1) {
  const KaplanMeier curve(outcome);
  const auto risk = [&](const Estimate& survival) {
    return survival.has_value() ? Estimate((1 - survival.value()) / unit) : survival;
  };
  const Interval ends = curve.interval(time, 0.95, KaplanMeier::Scale::log_log);
  ConfidenceInterval result{.estimate = risk(curve(time)), .ends = {risk(ends.upper), risk(ends.lower)}};
  if (result.estimate.value_or(1) == 0) result.ends.lower = result.ends.upper = Estimate::undefined("no events");
  return result;
}

inline void require_risks(VectorView risk, Index rows) {
  require_length("the risk", risk.size(), rows);
  for (Index i = 0; i < rows; ++i)
    if (!(risk[i] >= 0 && risk[i] <= 1)) reject(concat("the risk in row ", i + 1), risk[i], "lie in [0, 1]");
}

[[nodiscard]] inline ConfidenceInterval interval_of(const CoefficientTest& test) {
  return {.estimate = test.coefficient, .ends = {test.lower, test.upper}, .standard_error = test.standard_error};
}

template <class Outcome>
[[nodiscard]] ConfidenceInterval calibration_slope(const Outcome& outcome, const Eigen::VectorXd& risk, double time) {
  if (outcome.event_by(time).sum() < 2)
    return ConfidenceInterval::undefined("too few events have a risk between 0 and 1");
  const Eigen::VectorXd log_hazard = (-(-risk.array()).log1p()).log();
  const CoxModel fit =
      Cox{}.fit({log_hazard, outcome.time().cwiseMin(time), outcome.event_by(time), {.weight = outcome.weight()}});
  const double b = fit.coefficients()[0];
  const double error = fit.standard_errors()[0];
  if (!std::isfinite(error))
    return ConfidenceInterval::undefined("the risks do not vary, or order the events perfectly");
  const double z = normal_critical_value(0.95);
  return {.estimate = b, .ends = {b - z * error, b + z * error}, .standard_error = error};
}

}  // namespace detail

/// Predicted `risk` of an event by `time`, against Kaplan-Meier. The slope is Cox's coefficient of log(-log(1 - risk)),
/// with follow-up cut at `time`. Throws an `Error` if there are too few events by then.
template <std::same_as<SurvivalOutcome> Outcome>
[[nodiscard]] Calibration calibration(const Outcome& outcome, VectorView risk, double time,
                                      std::optional<int> groups = {}) {
  detail::require_time("calibration: time", time);
  detail::require_risks(risk, outcome.size());
  const Eigen::VectorXi event = outcome.event_by(time);
  detail::require_events("calibration", event.sum(), detail::concat(" by time ", time));
  const Eigen::VectorXd& weight = outcome.weight();
  Calibration result{time, detail::calibration_groups(risk, weight, groups, event.sum(), [&](const Rows& rows) {
                       return detail::observed_risk(outcome.subset(rows), time);
                     })};
  result.level = detail::observed_risk(outcome, time, risk.dot(weight) / weight.sum());
  Rows uncertain = detail::sequence(risk.size());
  std::erase_if(uncertain, [&](Index i) { return risk[i] == 0 || risk[i] == 1; });
  if (std::ssize(uncertain) < risk.size())
    result.cautions.emplace_back("risks of exactly 0 or 1 are left out of the slope");
  result.slope = detail::calibration_slope(outcome.subset(uncertain), detail::take(risk, uncertain), time);
  result.level.name = "Observed / expected";
  result.slope.name = "Slope";
  return result;
}

/// Predictions of a continuous outcome. The slope is that of the response on them.
template <std::same_as<RegressionOutcome> Outcome>
[[nodiscard]] Calibration calibration(const Outcome& outcome, VectorView predicted, std::optional<int> groups = {}) {
  detail::require_finite_scores(predicted, outcome.size());
  if (outcome.size() < 5)
    throw Error(detail::concat("too few rows for calibration: ", outcome.size(), ", and it needs 5"));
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

}  // namespace foldwise
