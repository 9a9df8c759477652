#pragma once

#include <algorithm>
#include <concepts>
#include <foldwise/survival/net_benefit.hpp>
#include <foldwise/validate/predictions.hpp>
#include <ostream>
#include <vector>

namespace foldwise {

/// The net benefit of treating by the model, and of treating everyone. Treating no one gives 0.
struct DecisionCurve {
  struct Point {
    double threshold;
    Estimate model, treat_all;
  };

  double time;
  std::vector<Point> points;

  template <class = void>
  friend std::ostream& operator<<(std::ostream& out, const DecisionCurve& curve) {
    detail::TextTable table({"risk threshold", "model", "treat all"}, 0);
    for (const auto& [threshold, model, all] : curve.points)
      table.add({detail::significant(threshold, 3), detail::cell_of(model), detail::cell_of(all)},
                model.value_or(0) > std::max(0.0, all.value_or(0)) + 1e-12 ? "the model is best" : model.reason());
    return out << detail::concat("Net benefit by time ", curve.time, "; treating no one gives 0\n") << table;
  }
};

/// The mean over repeats, at `thresholds` of risk: by default in steps of 0.05, or finer for low risks, for as long as
/// anyone is treated. Throws an `Error` if there are too few events by `time`, or a fold failed.
template <HeldOut V>
  requires std::same_as<DataOf<V>, SurvivalData>
[[nodiscard]] DecisionCurve decision_curve(const V& results, double time, std::vector<double> thresholds = {}) {
  const std::vector<Predictions> repeats = results.survival({time});
  const SurvivalOutcome& whole = results.data().outcome();
  detail::require_events("a decision curve", whole.event_by(time).sum(), detail::concat(" by time ", time));
  if (thresholds.empty()) {
    double highest = 0.001;
    for (const Predictions& repeat : repeats) highest = std::max(highest, 1 - repeat.values.minCoeff());
    const double steps = highest > 0.25 ? 20 : (highest > 0.025 ? 100 : 1000);
    for (int k = 1; k < steps && k / steps <= highest; ++k) thresholds.push_back(k / steps);
  }
  DecisionCurve curve{time, {}};
  for (const double threshold : thresholds) {
    const auto benefit = [&](double scale) {
      return detail::mean_of(repeats, [&](const Predictions& repeat) {
        return NetBenefit{time, threshold}(whole.subset(repeat.rows), scale * repeat.values);
      });
    };
    curve.points.push_back({threshold, benefit(1), benefit(0)});  // with a survival of 0, everyone is treated
  }
  return curve;
}

}  // namespace foldwise
