#pragma once

#include <foldwise/model/frozen_model.hpp>
#include <foldwise/table/data_table.hpp>
#include <foldwise/table/new_rows.hpp>
#include <optional>
#include <set>
#include <string>
#include <vector>

namespace foldwise {

namespace detail {

/// The rows with a value for at least one of the terms that the model needs. Imputing them all would give the others an
/// average patient's risk.
template <class = void>
[[nodiscard]] Rows rows_to_score(const FrozenModel& model, const Predictors& x) {
  Rows rows = sequence(x.rows());
  const std::set<std::string> needed = model.needs();
  if (needed.empty()) return rows;
  Eigen::VectorXi known = Eigen::VectorXi::Zero(x.rows());
  for (const std::string& term : needed) known.array() += (!x.column(term).array().isNaN()).cast<int>();
  std::erase_if(rows, [&](Index row) { return known[row] == 0; });
  return rows;
}

/// Refuses a 999 or the like that lies far outside what the model was trained on.
template <class = void>
void require_no_stray_code(const Table& table, const NewRowColumns& columns, const std::vector<OutOfRange>& outside) {
  for (const OutOfRange& each : outside)
    if (const std::optional<Index> column = table.column_named(each.term);
        column && is_stray_code(each.value, each.lowest, each.highest) && !is_trusted(table, columns, *column))
      refuse_stray_code(table, each.row, *column, each.value, each.lowest, each.highest);
}

}  // namespace detail

/// New patients' scores and risks, and what a reader should know of them.
struct ScoredRows {
  DataTable table;
  std::vector<std::string> warnings;  ///< On values that were imputed or out of range, and on rows without any.
};

/// For each row of the table: its `id`, or else its row name or number; its score; and its mean, or its risk by each
/// horizon. A row with none of the model's predictors gets no score. Where rows have only numbers, an empty one keeps
/// its place.
template <class = void>
[[nodiscard]] ScoredRows score_rows(const FrozenModel& model, const Table& table, std::optional<Index> id,
                                    const std::vector<double>& horizons, const NewRowColumns& columns = {}) {
  using detail::concat;
  const Predictors all = model.predictors(table, columns);
  const Rows scored = detail::rows_to_score(model, all);
  const Predictors x = all.subset(scored);
  std::vector<OutOfRange> outside = model.out_of_range(x);
  for (OutOfRange& each : outside) each.row = detail::at(scored, each.row);
  detail::require_no_stray_code(table, columns, outside);
  const Eigen::VectorXd scores = model.predict(x);
  const Eigen::MatrixXd survival = horizons.empty() ? Eigen::MatrixXd(x.rows(), 0) : model.survival(x, horizons);

  const bool has_mean = model.link == Link::log || model.link == Link::logit;
  const Eigen::VectorXd means = has_mean ? model.mean(x) : Eigen::VectorXd();

  ScoredRows result{{{id ? table.name(*id) : "row", "score"}}, {}};
  if (has_mean) result.table.header.emplace_back(model.link == Link::logit ? "risk" : "mean");
  for (const double horizon : horizons) result.table.header.push_back(concat("risk_", horizon));
  std::vector<std::vector<DataTable::Cell>>& rows = result.table.rows;
  const auto add_row = [&](const std::string& name) {
    rows.emplace_back(result.table.header.size(), missing).front() = name;
  };
  const bool numbered = !id && !table.has_row_names();
  Rows empty_lines;
  for (Index i = 0, k = 0; i < table.rows(); ++i) {
    while (numbered && table.is_whole() && std::ssize(rows) + 1 < table.row_number(i)) add_row(concat(rows.size() + 1));
    add_row(id ? table.text(i, *id) : table.row_name(i));
    if (k == x.rows() || detail::at(scored, k) != i) {
      empty_lines.push_back(table.line(i));
      continue;
    }
    rows.back()[1] = scores[k];
    if (has_mean) rows.back()[2] = means[k];
    for (Index h = 0; h < survival.cols(); ++h) detail::at(rows.back(), 2 + h) = 1 - survival(k, h);
    ++k;
  }
  while (numbered && table.is_whole() && std::ssize(rows) < table.last_row_number()) add_row(concat(rows.size() + 1));

  if (!empty_lines.empty())
    result.warnings.push_back(concat("with none of the model's predictors, there is no score for ",
                                     empty_lines.size() == 1 ? "line " : "lines ", detail::listed(empty_lines)));
  for (const auto& [term, count] : model.gaps(x))
    result.warnings.push_back(
        concat(detail::quote(term), " is missing in ", detail::counted(count, "row"), ", and was imputed"));
  constexpr std::size_t most = 20;
  for (std::size_t k = 0; k < std::min(most, outside.size()); ++k)
    result.warnings.push_back(concat("line ", table.line(outside[k].row), ": ", detail::quote(outside[k].term), " is ",
                                     outside[k].value, ", outside its training range of ", outside[k].lowest, " to ",
                                     outside[k].highest));
  if (outside.size() > most) result.warnings.push_back(concat("so are ", outside.size() - most, " more values"));
  return result;
}

/// The table of `score_rows` alone.
template <class = void>
[[nodiscard]] DataTable score_table(const FrozenModel& model, const Table& table, std::optional<Index> id,
                                    const std::vector<double>& horizons, const NewRowColumns& columns = {}) {
  return score_rows(model, table, id, horizons, columns).table;
}

}  // namespace foldwise
