#include <foldwise/foldwise.hpp>
#include <sstream>

#include "commands.hpp"

namespace fw = foldwise;

std::string RegressionCommand::run() const {
  const fw::Table cohort = fw::read_table(file, table);
  const auto data = fw::regression_data(cohort, columns).with_context({.executor = fw::ThreadExecutor{threads}});
  const auto strategies = fw::standard_strategies(data, kept_in(cohort));
  const auto rankings = fw::rank_by_scheme(data, strategies, schemes);
  std::ostringstream out;
  out << data << fw::describe_gaps(cohort, columns, data) << '\n'
      << rankings << '\n'
      << fw::describe_winner(data, strategies, rankings, coefficients);
  return out.str();
}
