#pragma once

#include <foldwise/core/concepts.hpp>
#include <foldwise/survival/calibration.hpp>
#include <string>
#include <vector>

namespace foldwise {

/// Vickers et al. (2008): the gain from treating the rows whose risk by `time` is over the `threshold` p, in true
/// positives a row. With their share s and their Kaplan-Meier risk r, it is s (r - (1 - r) p / (1 - p)).
struct NetBenefit {
  double time = missing;
  double threshold = missing;

  static constexpr Better better = Better::higher;
  static constexpr Bounds bounds{.highest = 1};
  static constexpr Needs needs = Needs::survival;

  [[nodiscard]] std::string name() const { return detail::concat("net benefit(", time, ", ", threshold, ")"); }

  [[nodiscard]] std::vector<double> times() const {
    detail::require_time("NetBenefit: time", time);
    return {time};
  }

  template <class = void>
  [[nodiscard]] Estimate operator()(const SurvivalOutcome& outcome, MatrixView survival) const {
    if (!(threshold > 0 && threshold < 1))
      detail::refuse_value("NetBenefit: threshold", threshold, "be a risk in (0, 1)");
    const Eigen::VectorXd risk = 1 - survival.col(0).array();
    detail::require_risks(risk, outcome.size());
    const SurvivalOutcome treated = outcome.subset(detail::grouped(risk, {threshold}).back());
    if (Estimate followed = KaplanMeier(outcome)(time); !followed.has_value()) return followed;
    if (treated.size() == 0) return 0;
    const double spared = KaplanMeier(treated, PastFollowUp::carry_forward)(time).value();
    return treated.weight().sum() / outcome.weight().sum() * (1 - spared - spared * threshold / (1 - threshold));
  }
};

}  // namespace foldwise
