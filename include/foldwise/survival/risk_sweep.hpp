#pragma once

#include <algorithm>
#include <cmath>
#include <foldwise/core/types.hpp>
#include <foldwise/survival/risk_sets.hpp>
#include <iterator>
#include <utility>

namespace foldwise::detail {

/// The one pass over the risk sets, in O(n). With r_i = w_i exp(eta_i) and a denominator D for each event,
///   log likelihood = sum_events (w eta - term_weight log D),     hazard of a term = term_weight / D.
/// A row's exposure is the hazard that it has been at risk of, and its residual is w event - r exposure.
///
/// Risks are held relative to exp(shift). One shift serves unless eta spans a wide range. Then each time has its own,
/// the largest eta at risk, since a risk set that lacks the largest of all would underflow. `carry` converts the
/// previous time's sums to this time's shift, and is 0 where a stratum opens.
struct RiskSweep {
  RiskSets sets;
  Eigen::VectorXd risk, exposure;       ///< By position, for the rows at risk.
  Eigen::VectorXd residual;             ///< By position, for all rows.
  Eigen::VectorXd denominator, hazard;  ///< By event.
  /// By time: the risk set's sum without and with this time's events, and the cumulative hazard.
  Eigen::VectorXd shift, carry, before, total, cumulative;
  double value = 0;  ///< The log likelihood.

  explicit RiskSweep(RiskSets risk_sets)
      : sets(std::move(risk_sets)),
        risk(sets.at_risk),
        exposure(sets.at_risk),
        residual(Eigen::VectorXd::Zero(sets.weight.size())),
        denominator(sets.fraction.size()),
        hazard(sets.fraction.size()),
        shift(time_count()),
        carry(time_count()),
        before(time_count()),
        total(time_count()),
        cumulative(time_count()) {}

  [[nodiscard]] Index time_count() const { return std::ssize(sets.times); }

  /// `eta` is in sweep order. This fills the risks and their sums.
  double log_likelihood(VectorView eta) {
    if (sets.at_risk == 0) return 0;
    shift_scores(eta.head(sets.at_risk));
    const double numerator = sets.event_weight.head(sets.at_risk).dot(risk);
    risk.array() = sets.weight.head(sets.at_risk).array() * risk.array().max(-500.0).exp();  // the floor changes no sum
    double sum = 0;
    for (Index g = 0, term = 0; g < time_count(); ++g) {
      const RiskSets::EventTime t = at(sets.times, g);
      before[g] = carry[g] * sum + sum_of(risk, t.begin, t.first_event);
      const double failing = sum_of(risk, t.first_event, t.end);
      total[g] = sum = before[g] + failing;
      for (int i = t.first_event; i < t.end; ++i, ++term) denominator[term] = sum - sets.fraction[term] * failing;
    }
    return value = numerator - (sets.term_weight.array() * denominator.array().log()).sum();
  }

  /// After `log_likelihood`, fills the hazards, exposures and residuals.
  void find_residuals() {
    hazard = sets.term_weight.cwiseQuotient(denominator);
    accumulate_hazard();
    residual.head(sets.at_risk) = sets.event_weight.head(sets.at_risk) - risk.cwiseProduct(exposure);
  }

  /// Sums `hazard` forward in time. A tied event escapes the fraction of each term that it is taken out of.
  void accumulate_hazard() {
    double sum = 0;
    for (Index g = time_count() - 1, term = hazard.size(); g >= 0; --g) {
      const RiskSets::EventTime t = at(sets.times, g);
      double added = 0;
      double escaped = 0;
      for (int i = t.first_event; i < t.end; ++i) {
        added += hazard[--term];
        escaped += sets.fraction[term] * hazard[term];
      }
      cumulative[g] = sum += added;
      for (int i = t.begin; i < t.first_event; ++i) exposure[i] = sum;
      for (int i = t.first_event; i < t.end; ++i) exposure[i] = sum - escaped;
      sum *= carry[g];
    }
  }

 private:
  /// Most runs are a row or two, for which a vectorised sum costs more than it saves.
  static double sum_of(const Eigen::VectorXd& values, int first, int end) {
    if (end - first >= 32) return values.segment(first, end - first).sum();
    double sum = 0;
    for (int i = first; i < end; ++i) sum += values[i];
    return sum;
  }

  /// Leaves eta - shift in `risk`.
  void shift_scores(VectorView eta) {
    const double largest = eta.maxCoeff();
    const bool narrow = largest - eta.minCoeff() < 200;
    if (narrow) risk.array() = eta.array() - largest;
    for (Index g = 0; g < time_count(); ++g) {
      const RiskSets::EventTime t = at(sets.times, g);
      shift[g] = largest;
      carry[g] = t.opens_stratum ? 0 : 1;
      if (narrow) continue;
      const auto joining = eta.segment(t.begin, t.end - t.begin);
      shift[g] = joining.maxCoeff();
      if (!t.opens_stratum) {
        shift[g] = std::max(shift[g], shift[g - 1]);
        carry[g] = std::exp(shift[g - 1] - shift[g]);
      }
      risk.segment(t.begin, t.end - t.begin).array() = joining.array() - shift[g];
    }
  }
};

}  // namespace foldwise::detail
