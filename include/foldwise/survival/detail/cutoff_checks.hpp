#pragma once

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <foldwise/detail/logistic.hpp>
#include <foldwise/family/cutoff_check.hpp>
#include <foldwise/survival/detail/censoring.hpp>
#include <foldwise/validate/predictions.hpp>
#include <optional>
#include <string>
#include <vector>

namespace foldwise::detail {

/// Only rows whose status at `time` is known take part. Without `cutoffs`, they are the quartiles of the first repeat.
template <class = void>
[[nodiscard]] std::vector<CutoffCheck> check_cutoffs(const SurvivalOutcome& outcome,
                                                     const std::vector<Predictions>& repeats,
                                                     const Predictors& covariate, const Rows& known, double time,
                                                     std::vector<double> cutoffs) {
  const Horizon horizon = CensoringWeights(outcome, std::nullopt).horizon(time);
  if (!horizon.undefined.empty()) throw Error({"undefined"}, horizon.undefined);
  enum Status : std::uint8_t { unknown, is_case, is_control };
  auto status = filled<Status>(outcome.size(), unknown);
  for (Index i = 0; const int row : outcome.order()) {
    const bool control = i++ >= horizon.controls_begin;
    if (std::binary_search(known.begin(), known.end(), row) && (control || outcome.event()[row] != 0))
      at(status, row) = control ? is_control : is_case;
  }
  require_events("the cut-off check", std::count(status.begin(), status.end(), is_case), concat(" by time ", time));
  if (cutoffs.empty()) cutoffs = quantiles(repeats.front().values.col(0), {0.25, 0.5, 0.75});

  std::vector<CutoffCheck> result;
  const auto check = [&](double cutoff, bool cases) {
    const Index first = std::ssize(result);
    for (Index j = 0; j < covariate.columns(); ++j)
      result.push_back({cutoff, cases, covariate.schema().column_name(j), {}, {}, std::ssize(repeats)});
    for (const Predictions& repeat : repeats) {
      Rows rows;
      Eigen::VectorXd right(repeat.values.rows());
      for (Index k = 0; k < right.size(); ++k) {
        if (at(status, at(repeat.rows, k)) != (cases ? is_case : is_control)) continue;
        right[std::ssize(rows)] = (repeat.values(k, 0) > cutoff) == cases ? 1 : 0;
        rows.push_back(at(repeat.rows, k));
      }
      const LogisticFit fit(covariate.subset(rows), right.head(std::ssize(rows)), take(outcome.weight(), rows));
      for (Index j = 0; j < covariate.columns(); ++j) {
        if (std::isnan(fit.p_value[j])) continue;
        at(result, first + j).odds_ratios.push_back(std::exp(fit.log_odds_ratio[j]));
        at(result, first + j).p_values.push_back(fit.p_value[j]);
      }
    }
  };
  for (const double cutoff : cutoffs) {
    if (!std::isfinite(cutoff)) refuse_value("check_omitted: a cut-off", cutoff, "be finite");
    check(cutoff, true);
    check(cutoff, false);
  }
  return result;
}

}  // namespace foldwise::detail
