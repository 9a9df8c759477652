#pragma once

#include <foldwise/table/cq_terms.hpp>
#include <nlohmann/json.hpp>
#include <set>
#include <string>
#include <vector>

namespace foldwise::detail {

/// Format 1 knew a mark of non-detects and a calibrator by their names.
inline void add_roles(nlohmann::json& terms) {
  std::set<std::string> marked;
  const auto name_of = [](const nlohmann::json& term) { return term.at("name").get<std::string>(); };
  for (nlohmann::json& term : terms) {
    const auto sources = term.value("sources", std::vector<std::string>());
    if (sources.size() != 1 || name_of(term) != undetected_term(sources.front()).name) continue;
    term["role"] = "undetected";
    marked.insert(sources.front());
  }
  for (nlohmann::json& term : terms)
    if (marked.contains(calibrated_gene(name_of(term)))) term["role"] = "calibrator";
}

/// Takes out the empty parts that format 1 wrote for every model. Returns whether any baseline hazard is left.
inline bool upgrade_model(nlohmann::json& model) {
  for (nlohmann::json& step : model.at("steps"))
    if (step.contains("gives")) add_roles(step["gives"]);
  bool has_baseline = !model.at("baseline_hazard").at("strata").empty();
  if (!has_baseline || !model.at("average_of").empty()) model.erase("baseline_hazard");
  for (nlohmann::json& member : model.at("average_of")) has_baseline = upgrade_model(member);
  if (model.at("average_of").empty()) model.erase("average_of");
  return has_baseline;
}

/// Rewrites a file of format 1, which had two families and named neither, in format 2. Throws nlohmann's exceptions
/// if it is damaged.
inline void upgrade_format_1(nlohmann::json& file) {
  add_roles(file.at("predictors"));
  const bool has_baseline = upgrade_model(file);
  file["family"] = has_baseline ? "survival" : "regression";
  file["link"] = has_baseline ? "log_hazard" : "identity";
  file["format"] = 2U;
}

}  // namespace foldwise::detail
