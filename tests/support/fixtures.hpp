#pragma once

#include <fstream>
#include <nlohmann/json.hpp>
#include <string>
#include <vector>

#include "support/checks.hpp"

using Json = nlohmann::ordered_json;
using Names = std::vector<std::string>;

inline Json fixture(const std::string& path) {
  return Json::parse(std::ifstream(FOLDWISE_SOURCE_DIR "/tests/fixtures/" + path));
}

inline fw::Table example_table(const std::string& file) {
  return fw::read_table(FOLDWISE_SOURCE_DIR "/examples/data/" + file);
}

/// The data set with only the given predictors, in the order of the file.
inline fw::SurvivalData with_terms(const fw::Table& table, const Names& terms, fw::SurvivalColumns columns = {}) {
  columns.time = "time";
  columns.event = "event";
  columns.ignore = table.names();
  for (const std::string& term : terms) std::erase(columns.ignore, term);
  return fw::survival_data(table, columns);
}

inline fw::SurvivalData with_all_terms(const fw::Table& table, const Names& ignore = {}) {
  return fw::survival_data(table, {.time = "time", .event = "event", .ignore = ignore});
}

/// The simulated cohort as the study uses it, without `C0`.
inline fw::SurvivalData sepsis(const std::string& part = "train") {
  return fw::survival_data(example_table("sepsis_sim_" + part + ".csv"),
                           {.time = "time", .event = "event", .batch = "plate", .ignore = {"id", "C0"}});
}

inline fw::Ties ties_named(const std::string& name) { return name == "efron" ? fw::Ties::efron : fw::Ties::breslow; }

/// Each entry that the fixture gives, to a relative tolerance. A null is skipped.
inline void check_entries(const VectorXd& actual, const Json& expected, double tolerance) {
  REQUIRE(actual.size() == std::ssize(expected));
  Index k = 0;
  for (const Json& value : expected) {
    CAPTURE(k);
    if (!value.is_null()) CHECK(actual[k] == near(value.get<double>(), tolerance));
    ++k;
  }
}

struct HardCase {
  Json parameters, expected;
  double tolerance;
  fw::Table table;

  explicit HardCase(const std::string& name) : HardCase(name, fixture("hard-cases/cases.json").at(name)) {}

 private:
  HardCase(const std::string& name, const Json& entry)
      : parameters(entry.at("parameters")),
        expected(entry.at("expected")),
        tolerance(entry.at("tolerance")),
        table(fw::read_table(FOLDWISE_SOURCE_DIR "/tests/fixtures/hard-cases/" + name + ".csv")) {}
};

/// Every other row, from row `first` on.
template <class Data>
Data alternate_rows(const Data& data, Index first) {
  fw::Rows rows;
  for (Index i = first; i < data.rows(); i += 2) rows.push_back(i);
  return data.subset(rows);
}

inline VectorXd with_ends(const fw::ConfidenceInterval& interval) {
  return VectorXd{{interval.value(), interval.lower(), interval.upper()}};
}

inline VectorXd vector_of(const Json& values) {
  const std::vector<double> plain = values;
  return Eigen::Map<const VectorXd>(plain.data(), std::ssize(plain));
}
