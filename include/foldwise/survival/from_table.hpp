#pragma once

#include <array>
#include <foldwise/data/data_set.hpp>
#include <foldwise/survival/detail/event_codes.hpp>
#include <foldwise/survival/detail/outcome_copies.hpp>
#include <foldwise/table/column_roles.hpp>
#include <string>
#include <utility>
#include <vector>

namespace foldwise {

/// Which columns of a table play which part. Every other column is a predictor.
struct SurvivalColumns {
  std::string time{};
  std::string event{};
  std::string batch{};
  std::string subject{};
  std::string stratum{};
  std::string weight{};
  std::string offset{};
  std::vector<std::string> ignore{};
  std::vector<std::string> categorical{};      ///< Columns of categories that might be taken for something else.
  std::vector<std::string> event_values{};     ///< The codes for an event, unless they are 0/1, true/false or yes/no.
  std::vector<std::string> censored_values{};  ///< The codes for censoring, if there is more than one.
  bool drop_incomplete = false;                ///< Leave out the `incomplete_rows`, which are otherwise an error.
  bool exact_times = false;                    ///< Keep apart times that differ by rounding alone.
  std::vector<std::string> cq{};  ///< Columns of raw Cq, where "Undetermined" is a non-detect: for `NormaliseCq`.
  /// Columns that are what they seem: true predictors that look like the outcome, an identifier or a code such as 999.
  std::vector<std::string> trust{};
  std::vector<std::string> keep{};  ///< Clinical terms, which are not taken for copies of the outcome.

  [[nodiscard]] auto outcome_roles() const { return std::array{std::pair{"time", time}, std::pair{"event", event}}; }
};

/// A table's rows as survival data. Predictors may have missing values, for a transform to impute inside the folds.
[[nodiscard]] inline SurvivalData survival_data(const Table& whole, const SurvivalColumns& columns) {
  const Table table = complete_rows(whole, columns);
  const Eigen::VectorXd time = table.numbers(columns.time);
  detail::require_no_stray_code(table, columns, columns.time, time);
  for (Index i = 0; i < time.size(); ++i)
    if (time[i] < 0)
      table.reject(i, table.find(columns.time), "is a negative time; times count from the start of follow-up",
                   "negative_time");
  const Eigen::VectorXi event =
      detail::read_events(table, table.find(columns.event), columns.event_values, columns.censored_values);
  if (event.sum() == 0)
    detail::refuse({"no_events", columns.event}, table.source(), ", column ", detail::quote(columns.event),
                   " has no events in ", detail::counted(table.rows(), "row"),
                   "; check the column, or say which value is an event (`event_values`)");
  auto [values, options] = detail::predictors_and_options(table, columns);
  options.exact_times = columns.exact_times;
  SurvivalData data(std::move(values), time, event, options);
  detail::require_no_outcome_copy(data, data.trusted());
  // Without its start, an interval would count from time 0.
  for (const std::string& name : columns.ignore) {
    Eigen::MatrixXd start(table.rows(), 1);
    if (detail::has_word(name, {"start", "tstart"}) &&
        !detail::contains(data.trusted(), table.name(table.find(name))) &&
        table.read_numbers({table.find(name)}, start).front() < 0 &&
        detail::is_interval_start(name, start.col(0), data.outcome()))
      detail::refuse_start_stop(name);
  }
  return data;
}

}  // namespace foldwise
