#pragma once

#include <algorithm>
#include <cmath>
#include <foldwise/core/concepts.hpp>
#include <foldwise/core/detail/text.hpp>
#include <foldwise/core/split.hpp>
#include <string>
#include <vector>

namespace foldwise::detail {

/// A fold with many events is predicted from training rows with few, so predicted survival pools badly. With r the
/// share of rows that have an event by `time`, the null model's Brier score rises by the share
///   mean over rows of ((r_test - r_train)^2 - (r_test - r)^2) / (r (1 - r)).
/// Returns a caution if that is over 1%.
template <class Outcome>
[[nodiscard]] std::string event_rate_caution(const Outcome& outcome, const std::vector<Split>& splits, double time) {
  const Eigen::VectorXd early = outcome.event_by(time).template cast<double>();
  const auto rate = [&](const Rows& rows) {
    return take(early, rows).dot(take(outcome.weight(), rows)) / take(outcome.weight(), rows).sum();
  };
  const double overall = rate(sequence(outcome.size()));
  double excess = 0;
  double rows = 0;
  double lowest = 1;
  double highest = 0;
  for (const Split& split : splits) {
    const double test = rate(split.test);
    const double weight = take(outcome.weight(), split.test).sum();
    excess += weight * (std::pow(test - rate(split.training_rows(outcome.size())), 2) - std::pow(test - overall, 2));
    rows += weight;
    lowest = std::min(lowest, test);
    highest = std::max(highest, test);
  }
  if (!(excess > 0.01 * rows * overall * (1 - overall)) || lowest == highest) return {};
  return concat("the folds' event rates by time ", time, " range from ", fixed(100 * lowest, 0), "% to ",
                fixed(100 * highest, 0), "%, so figures from predicted survival are pessimistic");
}

/// That caution for a metric of predicted survival, at its last time; none for any other.
template <class Measure, class Outcome>
[[nodiscard]] std::string caution_on(const Measure& metric, const Outcome& outcome, const std::vector<Split>& splits) {
  if constexpr (JudgesSurvival<Measure, Outcome>)
    if (const std::vector<double> times = metric.times(); !times.empty())
      return event_rate_caution(outcome, splits, times.back());
  return {};
}

}  // namespace foldwise::detail
