#include "survival.hpp"

#include <foldwise/foldwise.hpp>
#include <sstream>

namespace fw = foldwise;

std::string SurvivalCommand::run() const {
  const fw::Table cohort = fw::read_table(file, table);
  const auto data = fw::survival_data(cohort, columns).with_context({.executor = fw::ThreadExecutor{threads}});
  std::vector<std::string> kept;
  kept.reserve(keep.size());
  for (const std::string& name : keep) kept.push_back(cohort.name(cohort.find(name)));

  const auto rankings = fw::rank_by_scheme(data, fw::penalized_cox_strategies(data, kept),
                                           {.horizon = horizon, .folds = folds, .repeats = repeats, .seed = seed});
  std::ostringstream out;
  out << data << fw::describe_gaps(cohort, columns, data) << '\n' << rankings;
  return out.str();
}
