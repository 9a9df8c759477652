#pragma once

#include <algorithm>
#include <foldwise/core/data_set.hpp>
#include <foldwise/core/split.hpp>
#include <foldwise/table/event_codes.hpp>
#include <foldwise/table/table.hpp>
#include <foldwise/table/table_predictors.hpp>
#include <map>
#include <set>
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
};

namespace detail {

/// The part that each named column plays, apart from those ignored.
[[nodiscard]] inline std::map<Index, std::string> roles_of(const Table& table, const SurvivalColumns& columns) {
  if (columns.time.empty() || columns.event.empty()) refuse("name both the time column and the event column");
  std::map<Index, std::string> roles;
  const auto add = [&](const char* role, const std::string& name, bool labels) {
    if (name.empty()) return;
    const auto [entry, added] = roles.try_emplace(table.find(name), role);
    // Labels may serve twice, as a site that is both batch and stratum.
    if (!added && !(labels && (entry->second == "batch" || entry->second == "subject")))
      refuse("the column ", quote(name), " is named as both the ", entry->second, " and the ", role,
             "; name two columns");
  };
  add("time", columns.time, false);
  add("event", columns.event, false);
  add("weight", columns.weight, false);
  add("offset", columns.offset, false);
  add("batch", columns.batch, true);
  add("subject", columns.subject, true);
  add("stratum", columns.stratum, true);
  return roles;
}

}  // namespace detail

/// The rows that lack a time, an event, or a batch, subject, stratum, weight or offset where one is named.
[[nodiscard]] inline Rows incomplete_rows(const Table& table, const SurvivalColumns& columns) {
  const auto roles = detail::roles_of(table, columns);
  Rows rows = detail::sequence(table.rows());
  std::erase_if(rows, [&](Index i) {
    return std::none_of(roles.begin(), roles.end(), [&](const auto& role) { return table.is_missing(i, role.first); });
  });
  return rows;
}

namespace detail {

[[nodiscard]] inline Table complete_rows(const Table& table, const SurvivalColumns& columns) {
  const Rows incomplete = incomplete_rows(table, columns);
  if (incomplete.empty()) return table;
  if (std::ssize(incomplete) == table.rows() || !columns.drop_incomplete)
    for (const auto& [column, role] : roles_of(table, columns))
      if (table.is_missing(incomplete.front(), column))
        refuse(table.place(incomplete.front(), column), ": the ", role, " is missing, and ", incomplete.size(), " of ",
               table.rows(), " rows are incomplete in such a way; fill them in",
               std::ssize(incomplete) == table.rows() ? "" : ", or drop them with --drop-incomplete (drop_incomplete)");
  return table.subset(Split{.test = incomplete}.training_rows(table.rows()));
}

/// Empty if no column is named.
template <class Allowed>
[[nodiscard]] Eigen::VectorXd numbers_of(const Table& table, const std::string& name, const Allowed& allowed,
                                         const char* problem) {
  if (name.empty()) return {};
  Eigen::VectorXd values = table.numbers(name);
  for (Index i = 0; i < values.size(); ++i)
    if (!allowed(values[i])) table.reject(i, table.find(name), problem);
  return values;
}

}  // namespace detail

/// A table's rows as survival data. Predictors may have missing values, for a transform to impute inside the folds.
[[nodiscard]] inline SurvivalData survival_data(const Table& whole, const SurvivalColumns& columns) {
  const Table table = detail::complete_rows(whole, columns);
  std::set<Index> left_out;
  std::set<Index> declared;
  for (const auto& [column, role] : detail::roles_of(table, columns)) left_out.insert(column);
  for (const std::string& name : columns.ignore) left_out.insert(table.find(name));
  for (const std::string& name : columns.categorical) declared.insert(table.find(name));

  const Eigen::VectorXd time = detail::numbers_of(
      table, columns.time, [](double t) { return t >= 0; },
      "is a negative time; times count from the start of follow-up");
  const Eigen::VectorXi event =
      detail::read_events(table, table.find(columns.event), columns.event_values, columns.censored_values);
  if (event.sum() == 0)
    detail::refuse(table.source(), ", column ", detail::quote(columns.event), " has no events in ",
                   detail::counted(table.rows(), "row"),
                   "; check the column, or say which value is an event (--event-value)");
  const auto groups = [&](const std::string& name) {
    if (name.empty()) return Groups();
    const std::vector<std::string> labels = detail::labels_of(table, table.find(name));
    if (!declared.contains(table.find(name))) detail::require_one_spelling(table, table.find(name), labels);
    return Groups(labels);
  };

  Rows predictors = detail::sequence(table.columns());
  std::erase_if(predictors, [&](Index j) { return left_out.contains(j); });
  auto [values, schema] = detail::predictors_of(table, predictors, declared);
  return {
      std::move(values),
      time,
      event,
      {.schema = schema,
       .batch = groups(columns.batch),
       .subject = groups(columns.subject),
       .stratum = groups(columns.stratum),
       .weight = detail::numbers_of(
           table, columns.weight, [](double w) { return w > 0; }, "is not a positive weight; remove the row instead"),
       .offset = detail::numbers_of(
           table, columns.offset, [](double) { return true; }, ""),
       .exact_times = columns.exact_times}};
}

/// A line on the rows that were dropped, and one on the predictors with missing values, where there are any.
[[nodiscard]] inline std::string describe_gaps(const Table& table, const SurvivalColumns& columns,
                                               const SurvivalData& data) {
  using detail::counted;
  Rows lines = incomplete_rows(table, columns);
  for (Index& row : lines) row = table.line(row);
  std::string text;
  if (!lines.empty())
    text = detail::concat("Dropped ", counted(lines.size(), "incomplete row"), ": ",
                          lines.size() == 1 ? "line " : "lines ", detail::listed(lines, 50), ".\n");
  const std::vector<std::string> terms = data.schema().sources_of(data.predictors().incomplete_columns());
  if (!terms.empty())
    text += detail::concat("Missing values, to be imputed inside the folds: ", detail::listed(terms), ".\n");
  return text;
}

}  // namespace foldwise
