// The results of an analysis as files. It is outside the umbrella header, because it needs nlohmann/json.
#pragma once

#include <array>
#include <cstddef>
#include <filesystem>
#include <foldwise/io/model_file.hpp>
#include <foldwise/report/html.hpp>
#include <foldwise/report/report.hpp>
#include <nlohmann/json.hpp>
#include <set>
#include <string>
#include <string_view>
#include <vector>

namespace foldwise {

namespace detail {

/// Every table that a report can have.
inline constexpr std::array<std::string_view, 12> table_names{
    "batches",        "ranking", "shortlist", "coefficients", "proportional_hazards", "calibration",
    "decision_curve", "omitted", "test",      "test_batches", "test_calibration",     "test_decision_curve"};

[[nodiscard]] inline nlohmann::ordered_json json_of(const ConfidenceInterval& interval) {
  return {{"name", interval.name},
          {"value", or_missing(interval.estimate)},
          {"lower", or_missing(interval.ends.lower)},
          {"upper", or_missing(interval.ends.upper)},
          {"cautions", interval.cautions}};
}

[[nodiscard]] inline nlohmann::ordered_json json_of(const DataTable& table) {
  auto rows = nlohmann::ordered_json::array();
  for (const std::vector<DataTable::Cell>& cells : table.rows) {
    nlohmann::ordered_json& row = rows.emplace_back();
    for (std::size_t j = 0; j < cells.size(); ++j)
      std::visit([&](const auto& value) { row[table.header[j]] = value; }, cells[j]);
  }
  return rows;
}

}  // namespace detail

/// The verdict, its figures and every table. A number that does not exist is null.
template <class Data>
[[nodiscard]] std::string results_json(const Analysis<Data>& analysis, const Report& report) {
  const SchemeOptions& options = analysis.study.options;
  nlohmann::ordered_json json{{"foldwise", version},
                              {"seed", options.seed},
                              {"folds", options.folds.value_or(0)},
                              {"repeats", options.repeats.value_or(0)},
                              {"horizons", analysis.model.horizons},
                              {"scheme", std::string(1, analysis.study.conservative().letter)},
                              {"chosen", analysis.chosen},
                              {"terms", analysis.model.selected()},
                              {"nested", detail::json_of(analysis.nested_figure)},
                              {"over_null", detail::json_of(analysis.over_null)}};
  if (analysis.over_clinical) json["over_clinical"] = detail::json_of(*analysis.over_clinical);
  if (analysis.permutation && analysis.permutation->observed.has_value())
    json["permutation_p"] = analysis.permutation->p_value();
  if (analysis.added_value && analysis.added_value->test.observed.has_value())
    json["added_value_p"] = analysis.added_value->p_value();
  if (analysis.surprise) json["test"] = detail::json_of(analysis.surprise->test);
  json["verdict"] = report.verdict.findings;
  json["worries"] = report.verdict.worries;
  json["methods"] = report.sections.back().paragraphs.front();
  for (const Section& section : report.sections)
    for (const Section::NamedTable& table : section.tables) json["tables"][table.name] = detail::json_of(table.table);
  return json.dump(1, ' ', false, nlohmann::ordered_json::error_handler_t::replace) + '\n';
}

/// Refuses now, before any long work, a folder that `write_results` could not fill or names that it could not save.
inline void prepare_results(const std::filesystem::path& folder, const Schema& schema) {
  static_cast<void>(model_to_json(FrozenModel{.score = {.schema = schema}}));
  std::error_code error;
  if (std::filesystem::is_regular_file(folder, error))
    detail::refuse(detail::printable(folder.string()), " is a file; name a folder for the results");
  std::filesystem::create_directories(folder / "tables", error);
  FileSet{}.add(folder / "report.html", "");
}

/// Writes report.html, results.json, model.json and tables/*.csv. All are written in full before any takes the place
/// of an earlier one, and tables of an earlier run that this one lacks are then removed.
template <class Data>
void write_results(const Analysis<Data>& analysis, const Report& report, const std::filesystem::path& folder) {
  prepare_results(folder, analysis.model.schema());
  const auto table_path = [&](std::string_view name) { return folder / "tables" / detail::concat(name, ".csv"); };
  FileSet files;
  files.add(folder / "model.json", model_to_json(analysis.model));
  files.add(folder / "results.json", results_json(analysis, report));
  files.add(folder / "report.html", to_html(report));
  std::set<std::string_view> stale(detail::table_names.begin(), detail::table_names.end());
  for (const Section& section : report.sections)
    for (const Section::NamedTable& table : section.tables) {
      files.add(table_path(table.name), table.table.csv());
      stale.erase(table.name);
    }
  analysis.data().context().throw_if_cancelled();
  files.commit();
  std::error_code error;
  for (const std::string_view name : stale) std::filesystem::remove(table_path(name), error);
}

}  // namespace foldwise
