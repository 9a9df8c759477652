#pragma once

#include <foldwise/study/scheme_options.hpp>
#include <foldwise/table/read_table.hpp>
#include <foldwise/table/regression_data.hpp>
#include <foldwise/table/survival_data.hpp>
#include <optional>
#include <string>
#include <utility>
#include <vector>

template <class Columns>
struct Command {
  std::string file;
  foldwise::TableOptions table;
  Columns columns;
  std::vector<std::string> keep;
  foldwise::SchemeOptions schemes;
  int threads = 0;

  /// `keep`, spelled as in the table.
  [[nodiscard]] std::vector<std::string> kept_in(const foldwise::Table& cohort) const {
    std::vector<std::string> names = keep;
    for (std::string& name : names) name = cohort.name(cohort.find(name));
    return names;
  }
};

// Each `run` gives the text to print.

struct SurvivalCommand : Command<foldwise::SurvivalColumns> {
  std::vector<std::pair<std::string, double>> dichotomise;
  std::optional<double> censor_at;

  [[nodiscard]] std::string run() const;
};

struct RegressionCommand : Command<foldwise::RegressionColumns> {
  int coefficients = 40;

  [[nodiscard]] std::string run() const;
};
