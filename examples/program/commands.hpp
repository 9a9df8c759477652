// What each command is told. Each `run` gives the text for standard output.
#pragma once

#include <cstdint>
#include <foldwise/core/context.hpp>
#include <foldwise/family/scheme_options.hpp>
#include <foldwise/planning/sample_size.hpp>
#include <foldwise/qpcr/read_cq.hpp>
#include <foldwise/regression/from_table.hpp>
#include <foldwise/survival/from_table.hpp>
#include <foldwise/table/read_table.hpp>
#include <optional>
#include <string>
#include <utility>
#include <vector>

using Names = std::vector<std::string>;
using NamedNumbers = std::vector<std::pair<std::string, double>>;

template <class Columns>
struct AnalysisCommand {
  std::string file, test, choose, out;
  foldwise::TableOptions table;
  Columns columns;
  Names keep, omitted, references;
  NamedNumbers dichotomise, efficiencies;
  std::optional<int> best_references;
  double cq_limit = foldwise::usual_cq_limit;
  std::optional<double> censor_at;
  foldwise::SchemeOptions schemes;
  int permutations = 0;
  int threads = 0;

  [[nodiscard]] std::string run(foldwise::Context context) const;
};

using SurvivalCommand = AnalysisCommand<foldwise::SurvivalColumns>;
using RegressionCommand = AnalysisCommand<foldwise::RegressionColumns>;

struct PredictCommand {
  std::string model, file, id, stratum, offset;
  foldwise::TableOptions table;
  std::vector<double> horizons;
  Names trust;

  [[nodiscard]] std::string run() const;
};

struct QpcrCommand {
  Names exports, calibrators, references;
  foldwise::CqFileOptions reading;
  std::string clinical, id = "id", plate_map, blank, out;
  foldwise::TableOptions table;
  double limit = foldwise::usual_cq_limit;

  [[nodiscard]] std::string run() const;
};

struct SizeCommand {
  foldwise::SurvivalStudy survival;
  std::optional<double> variation;

  [[nodiscard]] std::string run() const;
};

/// For `plan plates` and `plan audit`.
struct PlatesCommand {
  std::string file, response, id, set;
  foldwise::TableOptions table;
  foldwise::SurvivalColumns columns;
  foldwise::Index plate_size = 0;
  double test_share = 0;
  std::uint64_t seed = 0;

  [[nodiscard]] std::string assign() const;
  [[nodiscard]] std::string audit() const;
};
