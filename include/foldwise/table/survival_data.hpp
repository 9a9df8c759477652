#pragma once

#include <array>
#include <foldwise/core/data_set.hpp>
#include <foldwise/table/column_roles.hpp>
#include <foldwise/table/event_codes.hpp>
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

  [[nodiscard]] auto outcome_roles() const { return std::array{std::pair{"time", time}, std::pair{"event", event}}; }
};

/// A table's rows as survival data. Predictors may have missing values, for a transform to impute inside the folds.
[[nodiscard]] inline SurvivalData survival_data(const Table& whole, const SurvivalColumns& columns) {
  const Table table = complete_rows(whole, columns);
  const Eigen::VectorXd time = table.numbers(columns.time);
  for (Index i = 0; i < time.size(); ++i)
    if (time[i] < 0)
      table.reject(i, table.find(columns.time), "is a negative time; times count from the start of follow-up");
  const Eigen::VectorXi event =
      detail::read_events(table, table.find(columns.event), columns.event_values, columns.censored_values);
  if (event.sum() == 0)
    detail::refuse(table.source(), ", column ", detail::quote(columns.event), " has no events in ",
                   detail::counted(table.rows(), "row"),
                   "; check the column, or say which value is an event (`event_values`)");
  auto [values, options] = detail::predictors_and_options(table, columns);
  options.exact_times = columns.exact_times;
  return {std::move(values), time, event, options};
}

}  // namespace foldwise
