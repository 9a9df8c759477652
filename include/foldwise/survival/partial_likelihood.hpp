#pragma once

#include <foldwise/core/concepts.hpp>
#include <foldwise/survival/detail/risk_sweep.hpp>
#include <foldwise/survival/outcome.hpp>
#include <string>
#include <vector>

namespace foldwise {

/// The log partial likelihood that held-out rows add to the training rows' (Verweij and van Houwelingen 1993), which is
/// defined even for one held-out row. It is given per held-out row, as the gain over scores of 0: a model that knows
/// nothing scores 0, and a fold's figure does not swing with its number of events.
struct PartialLikelihood {
  Ties ties = Ties::efron;

  static constexpr Better better = Better::higher;
  static constexpr Needs needs = Needs::training_scores_too;
  [[nodiscard]] static std::string name() { return "likelihood gain"; }

  template <class = void>
  [[nodiscard]] std::vector<Estimate> operator()(const SurvivalOutcome& outcome, MatrixView scores,
                                                 Index training_rows) const {
    detail::require_length("the score", scores.rows(), outcome.size());
    detail::require_position("the number of training rows", training_rows, outcome.size());
    detail::RiskSweep all(detail::RiskSets(outcome, ties));
    detail::RiskSweep training(detail::RiskSets(outcome.subset(detail::sequence(training_rows)), ties));
    Eigen::VectorXd sorted(outcome.size());
    const auto likelihood = [&](detail::RiskSweep& sweep, VectorView eta) {
      for (Index i = 0; i < sweep.sets.at_risk; ++i) sorted[i] = eta[detail::at(sweep.sets.order, i)];
      return sweep.log_likelihood(sorted);
    };
    const auto added = [&](VectorView eta) {
      detail::prefetch(eta.data(), eta.data() + eta.size());
      return likelihood(all, eta) - likelihood(training, eta);
    };
    const double null = added(Eigen::VectorXd::Zero(outcome.size()));
    const double held_out = outcome.weight().tail(outcome.size() - training_rows).sum();
    std::vector<Estimate> result;
    result.reserve(static_cast<std::size_t>(scores.cols()));
    for (Index k = 0; k < scores.cols(); ++k) result.emplace_back((added(scores.col(k)) - null) / held_out);
    return result;
  }
};

}  // namespace foldwise
