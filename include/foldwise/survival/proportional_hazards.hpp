#pragma once

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <foldwise/core/detail/text_table.hpp>
#include <foldwise/data/conform.hpp>
#include <foldwise/detail/score_test.hpp>
#include <foldwise/detail/standardizer.hpp>
#include <foldwise/survival/cox_model.hpp>
#include <foldwise/survival/curves.hpp>
#include <foldwise/survival/detail/information_root.hpp>
#include <foldwise/survival/outcome.hpp>
#include <foldwise/survival/residuals.hpp>
#include <ostream>
#include <string>
#include <utility>
#include <vector>

namespace foldwise {

/// The function g of time against which an effect is tested for drift.
enum class TimeScale : std::uint8_t {
  kaplan_meier,  ///< 1 - S(t-), from the unweighted, pooled curve
  rank,
  identity,
  log,
};

/// Whether each term's effect changes with time, and whether any does.
struct ProportionalHazardsTest {
  std::vector<std::pair<std::string, ChiSquareTest>> terms;
  ChiSquareTest global;

  template <class = void>
  friend std::ostream& operator<<(std::ostream& out, const ProportionalHazardsTest& result) {
    detail::TextTable table({"term", "chi-square", "df", "p"});
    const auto add = [&](const std::string& name, const ChiSquareTest& test) {
      table.add(
          {name, detail::significant(test.statistic), detail::concat(test.df), detail::p_value_text(test.p_value())});
    };
    for (const auto& [name, test] : result.terms) add(name, test);
    add("all terms", result.global);
    return out << table;
  }
};

namespace detail {

/// g for each event of the sweep, moved to start at 0. The test does not change with that.
template <class = void>
[[nodiscard]] Eigen::VectorXd scaled_event_times(const SurvivalOutcome& outcome, const RiskSets& sets,
                                                 TimeScale scale) {
  const std::vector<LifeTableRow> table = life_table({outcome.time(), outcome.event(), {.exact_times = true}});
  std::vector<double> by_time;
  double survival = 1;
  for (const LifeTableRow& row : table) {
    switch (scale) {
      case TimeScale::kaplan_meier: by_time.push_back(1 - survival); break;
      case TimeScale::rank: by_time.push_back(-(row.at_risk + row.later) / 2); break;
      case TimeScale::identity: by_time.push_back(row.time); break;
      case TimeScale::log: by_time.push_back(std::log(row.time)); break;
    }
    survival *= 1 - row.events / row.at_risk;
  }
  Eigen::VectorXd g(sets.fraction.size());
  for (Index i = 0, term = 0; i < sets.at_risk; ++i)
    if (sets.event_weight[i] > 0) g[term++] = at(by_time, rows_until(table, outcome.time()[at(sets.order, i)]) - 1);
  if (!g.allFinite()) refuse({"bad_value"}, "an event at time 0 has no logarithm; use another TimeScale");
  return g.array() - g.minCoeff();
}

}  // namespace detail

/// Grambsch and Therneau's score test that b(t) = b + c g(t) has c = 0, for each term and for all. `data` is what the
/// model was fitted to. With I_k = sum_events g^k V, where V is the covariance in the risk set, and Schoenfeld
/// residuals s, the score is sum_events g s and its variance is I_2 - I_1 inverse(I_0) I_1.
template <class = void>
[[nodiscard]] ProportionalHazardsTest test_proportional_hazards(const CoxModel& model, const SurvivalData& data,
                                                                TimeScale scale = TimeScale::kaplan_meier) {
  if (model.status() != FitStatus::converged)
    throw Error({"fit_failed"},
                detail::concat("the proportional-hazards test needs a finite fit, but ", describe(model.status())));
  detail::RiskSweep sweep = detail::sweep_at(model, data);
  if (!(std::abs(sweep.value - model.log_likelihood()) <= 1e-6 * (1 + std::abs(sweep.value))))
    detail::refuse({"other_rows"},
                   "the proportional-hazards test was given other data than the model's; pass its training data");
  const detail::RiskSets& sets = sweep.sets;
  const Index p = model.schema().columns();
  detail::Standardizer columns(conform(data.predictors(), model.schema()).subset(sets.order), sets.weight);
  Eigen::MatrixXd z = columns.load(detail::sequence(p));
  for (const Index j : model.report().aliased) z.col(j).setZero();

  const Eigen::VectorXd g = detail::scaled_event_times(data.outcome(), sets, scale);
  Eigen::VectorXd weighted_g = g;
  for (Index i = 0, term = 0; i < sets.at_risk; ++i)
    if (sets.event_weight[i] > 0) weighted_g[term++] *= sets.weight[i];
  Eigen::VectorXd score(p);
  for (Index j = 0; j < p; ++j) score[j] = weighted_g.dot(detail::less_risk_set_mean(sweep, z.col(j)));

  detail::InformationRoot root(sets);
  std::vector<Eigen::MatrixXd> information(3, Eigen::MatrixXd(p, p));
  for (Eigen::MatrixXd& next : information) {
    root.update(sweep);
    root.information(z, next);
    detail::mirror(next);
    sweep.hazard.array() *= g.array();
    sweep.accumulate_hazard();
  }
  detail::Cholesky factor;
  Positions aliased;
  factor.factor(information[0], 1e-11 * information[0].diagonal(), &aliased);
  for (Index j = 0; j < p; ++j) factor.solve_lower(information[1].col(j));
  Eigen::MatrixXd explained(p, p);
  detail::cross_product(information[1], information[1], explained);
  const Eigen::MatrixXd variance = information[2] - explained;

  const auto test = [&](Index first, Index count) {
    return detail::score_test(score.segment(first, count), variance.block(first, first, count, count),
                              information[2].diagonal().segment(first, count));
  };
  ProportionalHazardsTest result{{}, test(0, p)};
  for (Index t = 0; t < model.schema().term_count(); ++t)
    result.terms.emplace_back(model.schema().term(t).name,
                              test(model.schema().first_column(t), model.schema().term(t).width()));
  return result;
}

}  // namespace foldwise
