// Metrics for a continuous outcome.
#pragma once

#include <cmath>
#include <foldwise/core/concepts.hpp>
#include <foldwise/core/detail/moments.hpp>
#include <foldwise/core/estimate.hpp>
#include <foldwise/regression/outcome.hpp>
#include <string>

namespace foldwise {

/// The weighted mean of (response - prediction)^2.
struct MeanSquaredError {
  static constexpr Better better = Better::lower;
  static constexpr Bounds bounds{.lowest = 0};
  static constexpr Needs needs = Needs::score;
  [[nodiscard]] static std::string name() { return "MSE"; }

  template <class = void>
  [[nodiscard]] Estimate operator()(const RegressionOutcome& outcome, VectorView predictions) const {
    detail::require_finite_scores(predictions, outcome.size());
    if (outcome.size() == 0) return Estimate::undefined("there are no rows");
    return (outcome.response() - predictions).cwiseAbs2().dot(outcome.weight()) / outcome.weight().sum();
  }
};

/// 1 - PRESS / TSS. On held-out rows it is below 0 for a model that does worse than their own mean, as the null model
/// does.
struct RSquared {
  static constexpr Better better = Better::higher;
  static constexpr Bounds bounds{.highest = 1};
  static constexpr Needs needs = Needs::score;
  [[nodiscard]] static std::string name() { return "R2"; }

  template <class = void>
  [[nodiscard]] Estimate operator()(const RegressionOutcome& outcome, VectorView predictions) const {
    Estimate error = MeanSquaredError{}(outcome, predictions);
    if (!error.has_value()) return error;
    const double scale = detail::Moments(outcome.response(), outcome.weight(), outcome.weight().sum()).scale;
    if (scale == 0) return Estimate::undefined("the response does not vary in these rows");
    return 1 - error.value() / (scale * scale);
  }
};

/// It ignores bias, scale and even sign: pooled over leave-one-out folds, the null model gets 1. Prefer `RSquared`.
struct SquaredCorrelation {
  static constexpr Better better = Better::higher;
  static constexpr Bounds bounds{0, 1};
  static constexpr Needs needs = Needs::score;
  [[nodiscard]] static std::string name() { return "squared correlation"; }

  template <class Real = double>
  [[nodiscard]] Estimate operator()(const RegressionOutcome& outcome, VectorView predictions) const {
    detail::require_finite_scores(predictions, outcome.size());
    if (outcome.size() == 0) return Estimate::undefined("there are no rows");
    const Eigen::VectorX<Real> share = outcome.weight() / outcome.weight().sum();
    const detail::Moments y(outcome.response(), share);
    if (y.scale == 0) return Estimate::undefined("the response does not vary in these rows");
    const detail::Moments x(predictions, share);
    if (x.scale == 0) return Estimate::undefined("the predictions do not vary in these rows");
    return std::pow((share.array() * (predictions.array() - x.mean) * (outcome.response().array() - y.mean)).sum() /
                        (x.scale * y.scale),
                    2);
  }
};

}  // namespace foldwise
