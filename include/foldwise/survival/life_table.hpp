#pragma once

#include <algorithm>
#include <foldwise/core/estimate.hpp>
#include <foldwise/core/types.hpp>
#include <foldwise/survival/outcome.hpp>
#include <iterator>
#include <vector>

namespace foldwise {

/// The weighted counts at one observed time.
struct LifeTableRow {
  double time = 0;
  double at_risk = 0;
  double events = 0;
  double censored = 0;
  double later = 0;  ///< Followed beyond this time. It is summed, not found by subtraction, so it ends at exactly 0.
};

/// One row for each distinct time, increasing. Strata are pooled.
[[nodiscard]] inline std::vector<LifeTableRow> life_table(const SurvivalOutcome& outcome) {
  std::vector<LifeTableRow> table;
  table.reserve(static_cast<std::size_t>(std::min<Index>(outcome.size(), 4096)));
  for (const int row : outcome.order()) {
    if (table.empty() || table.back().time != outcome.time()[row]) table.push_back({.time = outcome.time()[row]});
    table.back().events += outcome.weight()[row] * outcome.event()[row];
    table.back().censored += outcome.weight()[row] * (1 - outcome.event()[row]);
  }
  double later = 0;
  for (Index k = std::ssize(table) - 1; k >= 0; --k) {
    LifeTableRow& row = detail::at(table, k);
    row.later = later;
    row.at_risk = later += row.events + row.censored;
  }
  return table;
}

namespace detail {

[[nodiscard]] inline Estimate past_follow_up(double time, double last_time) {
  return Estimate::undefined(concat("time ", time, " is past the end of follow-up, ", last_time));
}

/// The number of rows of `table` at or before `time`.
[[nodiscard]] inline Index rows_until(const std::vector<LifeTableRow>& table, double time) {
  return std::partition_point(table.begin(), table.end(), [&](const LifeTableRow& row) { return row.time <= time; }) -
         table.begin();
}

}  // namespace detail
}  // namespace foldwise
