#include <foldwise/foldwise.hpp>
#include <sstream>

#include "commands.hpp"

namespace fw = foldwise;

std::string SurvivalCommand::run() const {
  const fw::Table cohort = fw::read_table(file, table);
  const auto data = fw::survival_data(cohort, columns).with_context({.executor = fw::ThreadExecutor{threads}});
  std::ostringstream out;
  out << data << fw::describe_gaps(cohort, columns, data) << '\n'
      << fw::rank_by_scheme(data, fw::standard_strategies(data, kept_in(cohort)), schemes);
  return out.str();
}
