#pragma once

#include <algorithm>
#include <cmath>
#include <concepts>
#include <cstdint>
#include <foldwise/core/concepts.hpp>
#include <foldwise/data/conform.hpp>
#include <foldwise/survival/detail/risk_sweep.hpp>
#include <foldwise/survival/hazards_model.hpp>
#include <foldwise/survival/outcome.hpp>

namespace foldwise {
namespace detail {

/// The sweep of `data` at the model's scores.
template <Model M>
[[nodiscard]] RiskSweep sweep_at(const M& model, const SurvivalData& data) {
  Ties ties = Ties::efron;
  if constexpr (requires { model.ties(); }) ties = model.ties();
  RiskSweep sweep(RiskSets(data.outcome(), ties));
  sweep.log_likelihood(take(model.predict(data.predictors()), sweep.sets.order));
  sweep.find_residuals();
  return sweep;
}

/// For each event, in sweep order, `z` less its mean in the risk set (for Efron, averaged over the tied terms).
template <class = void>
[[nodiscard]] Eigen::VectorXd less_risk_set_mean(const RiskSweep& sweep, VectorView z) {
  Eigen::VectorXd result(sweep.denominator.size());
  double sum = 0;
  for (Index g = 0, term = 0; g < sweep.time_count(); ++g) {
    const RiskSets::EventTime t = at(sweep.sets.times, g);
    const int count = t.end - t.first_event;
    const auto weighted = [&](int first, int end) {
      return sweep.risk.segment(first, end - first).dot(z.segment(first, end - first));
    };
    sum = sweep.carry[g] * sum + weighted(t.begin, t.end);
    const double mean = ((sum - weighted(t.first_event, t.end) * sweep.sets.fraction.segment(term, count).array()) /
                         sweep.denominator.segment(term, count).array())
                            .mean();
    result.segment(term, count) = z.segment(t.first_event, count).array() - mean;
    term += count;
  }
  return result;
}

}  // namespace detail

/// The kinds that `residuals` gives.
enum class Residual : std::uint8_t {
  martingale,  ///< m = event - expected events
  deviance,    ///< sign(m) sqrt(-2 (m + event log(event - m)))
};

/// One for each row, not multiplied by its weight. The baseline hazard is that of `data` at the model's scores, so this
/// serves any model whose score is a log hazard ratio.
template <Model M>
[[nodiscard]] Eigen::VectorXd residuals(const M& model, const SurvivalData& data,
                                        Residual kind = Residual::martingale) {
  const detail::RiskSweep sweep = detail::sweep_at(model, data);
  Eigen::VectorXd result(data.rows());
  for (Index i = 0; i < result.size(); ++i) {
    const Index row = detail::at(sweep.sets.order, i);
    const double expected = i < sweep.sets.at_risk ? sweep.risk[i] * sweep.exposure[i] / sweep.sets.weight[i] : 0;
    const bool event = data.outcome().event()[row] != 0;
    const double m = (event ? 1 : 0) - expected;
    result[row] = kind == Residual::martingale
                      ? m
                      : std::copysign(std::sqrt(std::max(0.0, -2 * (m + (event ? std::log(expected) : 0)))), m);
  }
  return result;
}

/// For each event, the row's predictors less their mean over those at risk.
struct SchoenfeldResiduals {
  Rows rows;               ///< The events, by increasing time.
  Eigen::MatrixXd values;  ///< events x the model's columns
};

template <class = void>
[[nodiscard]] SchoenfeldResiduals schoenfeld_residuals(const HazardsModel& model, const SurvivalData& data) {
  const detail::RiskSweep sweep = detail::sweep_at(model, data);
  const Predictors x = conform(data.predictors(), model.schema()).subset(sweep.sets.order);
  x.require_complete("schoenfeld_residuals");
  Rows term_of_row = detail::filled<Index>(data.rows());
  for (Index i = 0, term = 0; i < data.rows(); ++i)
    if (sweep.sets.event_weight[i] > 0) detail::at(term_of_row, detail::at(sweep.sets.order, i)) = term++;
  SchoenfeldResiduals result{{}, Eigen::MatrixXd(sweep.denominator.size(), x.columns())};
  Positions terms;
  for (const int row : data.outcome().order()) {
    if (data.outcome().event()[row] == 0) continue;
    result.rows.push_back(row);
    terms.push_back(detail::at(term_of_row, row));
  }
  for (Index j = 0; j < x.columns(); ++j) {
    const Eigen::VectorXd column = x.column(j);
    result.values.col(j) = detail::take(detail::less_risk_set_mean(sweep, column.array() - column.mean()), terms);
  }
  return result;
}

}  // namespace foldwise
