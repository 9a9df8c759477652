#pragma once

#include <algorithm>
#include <cmath>
#include <foldwise/core/detail/reductions.hpp>
#include <foldwise/core/types.hpp>
#include <foldwise/detail/lanes.hpp>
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
  /// By position, for the rows at risk. `earlier` sums the risks before a row in its risk sets.
  Eigen::VectorXd risk, earlier, exposure;
  Eigen::VectorXd residual;             ///< By position, for all rows.
  Eigen::VectorXd denominator, hazard;  ///< By event.
  /// By time. The last two are the risk set's sum without and with this time's events.
  Eigen::VectorXd shift, carry, before, total;
  double value = 0;  ///< The log likelihood.

  explicit RiskSweep(RiskSets risk_sets)
      : sets(std::move(risk_sets)),
        risk(sets.at_risk),
        earlier(sets.at_risk),
        exposure(sets.at_risk),
        residual(Eigen::VectorXd::Zero(sets.weight.size())),
        denominator(sets.fraction.size()),
        hazard(sets.fraction.size()),
        shift(time_count()),
        carry(time_count()),
        before(time_count()),
        total(time_count()),
        shifted_(sets.at_risk),
        run_exposure_(2 * time_count()) {}

  [[nodiscard]] Index time_count() const { return std::ssize(sets.times); }

  /// The cumulative hazard at time `g`, relative to its shift.
  [[nodiscard]] double cumulative(Index g) const { return run_exposure_[2 * g]; }

  /// `eta` is in sweep order. This fills the risks and their sums.
  double log_likelihood(VectorView eta) {
    if (sets.at_risk == 0) return 0;
    const double range = shift_scores(eta.head(sets.at_risk));
    const double numerator = dot(sets.event_weight.head(sets.at_risk), shifted_);
    weighted_exponentials(shifted_.data(), sets.weight.data(), sets.at_risk, risk.data());
    double sum = 0;
    for (Index first = 0; const Index end : stretch_ends_) {
      sum *= carry[first];
      for (int i = at(sets.times, first).begin, last = at(sets.times, end - 1).end; i < last; ++i)
        earlier[i] = std::exchange(sum, sum + risk[i]);
      first = end;
    }
    for (Index g = 0; const RiskSets::EventTime& t : sets.times) {
      before[g] = earlier[t.first_event];
      total[g++] = earlier[t.end - 1] + risk[t.end - 1];
    }
    for (Index term = 0; term < denominator.size(); ++term) {
      const int g = sets.time_of_term[term];
      denominator[term] = total[g] - sets.fraction[term] * (total[g] - before[g]);
    }
    if (sets.unweighted && range < 40)  // a denominator is then between exp(-range) and the number of rows
      return value = numerator - sum_of_logarithms(denominator.data(), denominator.size());
    return value = numerator - dot(sets.term_weight, logarithms(denominator));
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
    Index term = hazard.size() - 1;
    for (Index stretch = std::ssize(stretch_ends_) - 1; stretch >= 0; --stretch) {
      const Index first = stretch == 0 ? 0 : at(stretch_ends_, stretch - 1);
      const int first_term = at(sets.times, first).first_term;
      double escaped = 0;
      // 1 if this term has the time of the one before, or else 0. It is a factor, since a branch on ties would often be
      // mispredicted.
      double same_time = 0;
      for (; term >= first_term; --term) {
        const double fraction = sets.fraction[term];
        escaped = same_time * escaped + fraction * hazard[term];
        sum += hazard[term];
        // Terms go backwards, so a time ends at its first term, whose fraction is 0.
        same_time = static_cast<double>(fraction > 0);
        // Each of a time's terms writes its sums, and the last to do so has them whole.
        const Index run = 2 * Index{sets.time_of_term[term]};
        run_exposure_[run] = sum;
        run_exposure_[run + 1] = sum - escaped;
      }
      sum *= carry[first];
    }
    for (Index i = 0; i < sets.at_risk; ++i) exposure[i] = run_exposure_[sets.run_of_row[i]];
  }

 private:
  /// Leaves eta - shift in `shifted_`, and returns the range of eta.
  double shift_scores(VectorView eta) {
    const double largest = greatest_of(eta);
    const double range = largest - least_of(eta);
    if (range < 200) {
      shifted_.array() = eta.array() - largest;
      shift.setConstant(largest);
      carry.setOnes();
      stretch_ends_ = sets.stratum_ends;
      for (Index first = 0; const Index end : stretch_ends_) carry[std::exchange(first, end)] = 0;
      return range;
    }
    stretch_ends_.clear();
    for (Index g = 0; const RiskSets::EventTime& t : sets.times) {
      shift[g] = *std::max_element(eta.data() + t.begin, eta.data() + t.end);
      if (!t.opens_stratum) shift[g] = std::max(shift[g], shift[g - 1]);
      carry[g] = t.opens_stratum ? 0 : std::exp(shift[g - 1] - shift[g]);
      for (int i = t.begin; i < t.end; ++i) shifted_[i] = eta[i] - shift[g];
      stretch_ends_.push_back(++g);
    }
    return range;
  }

  Eigen::VectorXd shifted_, run_exposure_;
  Positions stretch_ends_;  ///< Of the stretches of times that have one shift and one stratum.
};

}  // namespace foldwise::detail
