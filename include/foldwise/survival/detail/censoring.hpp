#pragma once

#include <algorithm>
#include <foldwise/core/estimate.hpp>
#include <foldwise/core/types.hpp>
#include <foldwise/survival/life_table.hpp>
#include <foldwise/survival/outcome.hpp>
#include <optional>
#include <string>
#include <vector>

namespace foldwise::detail {

/// Rows on either side of a horizon. Positions are those of `outcome.order()`.
struct Horizon {
  Index controls_begin = 0;   ///< Events before this position are the cases; all rows from it on are the controls.
  double control_factor = 1;  ///< 1 / G, by which a control's weight is multiplied.
  std::string undefined;      ///< Why nothing can be estimated here, if so.
};

/// Inverse-probability-of-censoring weights. G is the Kaplan-Meier curve of censoring, with events leaving first at a
/// tied time. It is estimated from `source`, if given, and otherwise from the rows that are scored.
class CensoringWeights {
 public:
  Eigen::VectorXd weight;     ///< By position.
  Eigen::VectorXd inverse_g;  ///< By position: 1 / G(T-) for an event, else 0.

  CensoringWeights(const SurvivalOutcome& outcome, const std::optional<SurvivalOutcome>& source)
      : weight(take(outcome.weight(), outcome.order())),
        inverse_g(outcome.size()),
        outcome_(outcome),
        table_(life_table(source.value_or(outcome))),
        inverse_after_(1, 1.0),
        known_until_(outcome.size()) {
    inverse_after_.reserve(table_.size() + 1);
    for (const LifeTableRow& row : table_)
      inverse_after_.push_back(inverse_after_.back() * (row.censored > 0 ? 1 + row.censored / row.later : 1));
    for (Index i = 0, passed = 0; i < outcome.size(); ++i) {
      const int row = outcome.order()[i];
      while (passed < std::ssize(table_) && at(table_, passed).time * (1 + outcome.rounding()) < outcome.time()[row])
        ++passed;
      const double inverse = at(inverse_after_, passed);
      if (inverse == infinity && outcome.event()[row] != 0) known_until_ = std::min(known_until_, i);
      inverse_g[i] = inverse == infinity ? 0 : inverse * outcome.event()[row];
    }
  }

  /// The number of rows with a time at or before `time`.
  [[nodiscard]] Index positions_until(double time) const {
    const auto passed = [&](int row) { return outcome_.time()[row] <= time * (1 + outcome_.rounding()); };
    return std::partition_point(outcome_.order().begin(), outcome_.order().end(), passed) - outcome_.order().begin();
  }

  /// Whether every event before `position` has G > 0. Only another `source` can make it otherwise.
  [[nodiscard]] bool known_before(Index position) const { return position <= known_until_; }
  static constexpr const char* unknown = "the rows that give the censoring curve are not followed for that long";

  /// Controls have T > time and the factor 1 / G(time). Where follow-up ends at `time`, they are the rows censored
  /// then, with 1 / G(time-). Follow-up is that of the scored rows and the source together.
  [[nodiscard]] Horizon horizon(double time) const {
    require_time("the horizon", time);
    const Index n = outcome_.size();
    if (n == 0 || table_.empty()) return {.undefined = "there are no rows"};
    Horizon result{positions_until(time), 1, {}};
    const double slack = 1 + outcome_.rounding();
    const double last = std::max(outcome_.last_time(), table_.back().time);
    double g_time = time * slack;
    if (last <= g_time) {
      const auto censored_last = [&](int row) {
        return outcome_.time()[row] * slack >= last && outcome_.event()[row] == 0;
      };
      while (result.controls_begin > 0 && censored_last(outcome_.order()[result.controls_begin - 1]))
        --result.controls_begin;
      if (time > last * slack && (result.controls_begin < n || table_.back().censored > 0))
        result.undefined = past_follow_up(time, last).reason();
      g_time = std::nextafter(last / slack, -infinity);
    }
    if (result.controls_begin < n) result.control_factor = at(inverse_after_, rows_until(table_, g_time));
    if (result.undefined.empty() && (result.control_factor == infinity || !known_before(result.controls_begin)))
      result.undefined = unknown;
    return result;
  }

 private:
  SurvivalOutcome outcome_;
  std::vector<LifeTableRow> table_;
  std::vector<double> inverse_after_;  ///< 1 / G after so many rows of the table.
  Index known_until_;
};

}  // namespace foldwise::detail
