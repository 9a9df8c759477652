#include <foldwise/foldwise.hpp>
#include <sstream>

#include "commands.hpp"

namespace fw = foldwise;

std::string RegressionCommand::run() const {
  const fw::Table cohort = fw::read_table(file, table);
  const auto data = fw::regression_data(cohort, columns).with_context({.executor = fw::ThreadExecutor{threads}});
  const auto list = fw::recommended_strategies(data, {.keep = kept_in(cohort)});
  const auto compared = fw::compare(data, list.strategies, schemes);
  std::ostringstream out;
  out << data << fw::describe_input(cohort, columns, data) << list << '\n'
      << compared << '\n'
      << fw::describe_choice(compared) << '\n'
      << fw::describe_winner(compared, coefficients);
  return out.str();
}
