#pragma once

#include <foldwise/core/fit_status.hpp>
#include <foldwise/data/predictors.hpp>
#include <foldwise/model/frozen_model.hpp>
#include <foldwise/survival/risk_sets.hpp>
#include <string>
#include <utility>
#include <vector>

namespace foldwise {

/// What went wrong in a fit, if anything. Columns are positions in the schema.
struct FitReport {
  FitStatus status = FitStatus::converged;
  Positions aliased{};   ///< Constant, or a combination of earlier columns: left out, with coefficient 0.
  Positions infinite{};  ///< The likelihood rises for ever as these coefficients grow. Their size means nothing.
};

/// A fitted proportional-hazards model: what plain and penalized Cox models have in common.
class HazardsModel {
 public:
  HazardsModel(LinearScore score, BaselineHazard baseline, Ties ties, FitReport report)
      : score_(std::move(score)), baseline_(std::move(baseline)), ties_(ties), report_(std::move(report)) {}

  /// The linear predictor, centred at the training means. Higher is riskier.
  [[nodiscard]] Eigen::VectorXd predict(const Predictors& x) const { return score_.predict(x); }

  /// Survival probabilities, rows x times.
  template <class = void>
  [[nodiscard]] Eigen::MatrixXd survival(const Predictors& x, const std::vector<double>& times) const {
    return baseline_.survival(predict(x), x.stratum(), times);
  }

  /// One for each column of the schema, on the scale of the data.
  [[nodiscard]] Eigen::VectorXd coefficients() const { return score_.coefficients(); }
  [[nodiscard]] std::vector<std::string> selected() const { return score_.selected(); }
  [[nodiscard]] const Schema& schema() const { return score_.schema; }
  [[nodiscard]] const BaselineHazard& baseline_hazard() const { return baseline_; }
  [[nodiscard]] Ties ties() const { return ties_; }
  [[nodiscard]] FitStatus status() const { return report_.status; }
  [[nodiscard]] const FitReport& report() const { return report_; }
  [[nodiscard]] std::vector<std::string> aliased() const { return schema().column_names(report_.aliased); }
  [[nodiscard]] std::vector<std::string> infinite() const { return schema().column_names(report_.infinite); }

  template <class = void>
  [[nodiscard]] FrozenModel freeze() const {
    return {.score = score_,
            .baseline = baseline_,
            .infinite = infinite(),
            .family = std::string(SurvivalOutcome::name),
            .link = Link::log_hazard};
  }

 protected:
  void print_trouble(std::ostream& out) const {
    if (!usable(status())) out << "Warning: " << status() << ".\n";
    if (!report_.aliased.empty()) out << "Left out as constant or aliased: " << detail::listed(aliased()) << ".\n";
    if (!report_.infinite.empty())
      out << "Warning: the coefficient tends to infinity for " << detail::listed(infinite()) << ".\n";
  }

 private:
  LinearScore score_;
  BaselineHazard baseline_;
  Ties ties_;
  FitReport report_;
};

}  // namespace foldwise
