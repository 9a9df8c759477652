#pragma once

#include <foldwise/core/detail/text_table.hpp>
#include <foldwise/data/groups.hpp>
#include <foldwise/detail/score_test.hpp>
#include <foldwise/survival/outcome.hpp>
#include <foldwise/survival/risk_sets.hpp>
#include <ostream>
#include <string>
#include <vector>

namespace foldwise {

/// The test, with each group's observed and expected events.
struct LogRankTest : ChiSquareTest {
  std::vector<std::string> groups;
  Eigen::VectorXd observed, expected;

  template <class = void>
  friend std::ostream& operator<<(std::ostream& out, const LogRankTest& test) {
    detail::TextTable table({"group", "observed", "expected"});
    for (Index g = 0; g < test.observed.size(); ++g)
      table.add({detail::at(test.groups, g), detail::concat(test.observed[g]), detail::fixed(test.expected[g], 1)});
    return out << table << "Log-rank: " << static_cast<const ChiSquareTest&>(test) << '\n';
  }
};

/// Tests that groups have one hazard, within the outcome's strata. Weights count as repeated rows. At each event time,
/// with shares p of the n at risk, the d events have mean d p and variance d (n - d) / (n - 1) (diag(p) - p p').
template <class = void>
[[nodiscard]] LogRankTest log_rank(const SurvivalOutcome& outcome, const Groups& groups) {
  detail::require_length("log_rank: groups", groups.size(), outcome.size());
  const int count = groups.code_count();
  if (count < 2 || count > 1000) detail::refuse_value("log_rank: the number of groups", count, "be 2 to 1000");
  LogRankTest result{{}, {}, Eigen::VectorXd::Zero(count), Eigen::VectorXd::Zero(count)};
  Eigen::MatrixXd variance = Eigen::MatrixXd::Zero(count, count);
  Eigen::VectorXd at_risk(count);
  const detail::RiskSets sets(outcome, Ties::breslow);
  for (const auto& t : sets.times) {
    if (t.opens_stratum) at_risk.setZero();
    double events = 0;
    for (int i = t.begin; i < t.end; ++i) {
      const int group = groups.code(detail::at(sets.order, i));
      at_risk[group] += sets.weight[i];
      result.observed[group] += sets.event_weight[i];
      events += sets.event_weight[i];
    }
    const double n = at_risk.sum();
    result.expected += events / n * at_risk;
    if (n == events) continue;
    if (n <= 1)
      detail::refuse({"bad_value"}, "log_rank: weights count as rows, but a risk set weighs only ", n,
                     "; scale them up");
    const double spread = events * (n - events) / (n - 1) / n;
    variance.diagonal() += spread * at_risk;
    for (int g = 0; g < count; ++g) variance.col(g) -= spread * at_risk[g] / n * at_risk;
  }
  for (int g = 0; g < count; ++g) result.groups.push_back(groups.name(g));
  static_cast<ChiSquareTest&>(result) =
      detail::score_test(result.observed - result.expected, variance, result.expected);
  return result;
}

}  // namespace foldwise
