// The metrics that are read from a time-dependent ROC curve.
#pragma once

#include <foldwise/core/concepts.hpp>
#include <foldwise/metric/roc.hpp>
#include <optional>
#include <string>

namespace foldwise {

struct TimeAuc {
  double time = missing;
  RocEstimator estimator = RocEstimator::censoring_weights;
  std::optional<SurvivalOutcome> censoring_from{};

  static constexpr Better better = Better::higher;
  static constexpr Needs needs = Needs::score;
  [[nodiscard]] std::string name() const { return detail::concat("AUC(", time, ")"); }

  [[nodiscard]] Estimate operator()(const SurvivalOutcome& outcome, VectorView scores) const {
    detail::require_time("TimeAuc: time", time);
    return detail::RocAnalysis(outcome, scores, estimator, censoring_from).auc(time);
  }
};

/// One coordinate of the ROC curve, where a score above `cutoff` is positive.
template <double RocPoint::* Coordinate>
struct RocCoordinate {
  double time = missing;
  double cutoff = 0;
  RocEstimator estimator = RocEstimator::censoring_weights;
  std::optional<SurvivalOutcome> censoring_from{};

  static constexpr Better better = Better::higher;
  static constexpr Needs needs = Needs::score;
  [[nodiscard]] std::string name() const {
    return detail::concat(Coordinate == &RocPoint::sensitivity ? "sensitivity(" : "specificity(", time, ")");
  }

  [[nodiscard]] Estimate operator()(const SurvivalOutcome& outcome, VectorView scores) const {
    const detail::RocAnalysis analysis(outcome, scores, estimator, censoring_from);
    const detail::Horizon horizon = analysis.horizon(time);
    if (!horizon.undefined.empty()) return Estimate::undefined(horizon.undefined);
    return analysis.curve(horizon).at(cutoff).*Coordinate;
  }
};

using TimeSensitivity = RocCoordinate<&RocPoint::sensitivity>;
using TimeSpecificity = RocCoordinate<&RocPoint::specificity>;

}  // namespace foldwise
