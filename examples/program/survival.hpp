#pragma once

#include <cstdint>
#include <foldwise/table/read_table.hpp>
#include <foldwise/table/survival_data.hpp>
#include <string>
#include <vector>

struct SurvivalCommand {
  std::string file;
  foldwise::TableOptions table;
  foldwise::SurvivalColumns columns;
  std::vector<std::string> keep;
  double horizon = 0;
  int folds = 5;
  int repeats = 10;
  std::uint64_t seed = 0;
  int threads = 0;

  /// The text to print.
  [[nodiscard]] std::string run() const;
};
