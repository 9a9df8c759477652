#include <foldwise/foldwise.hpp>
#include <sstream>

#include "commands.hpp"

namespace fw = foldwise;

std::string SurvivalCommand::run() const {
  const fw::Table cohort = fw::read_table(file, table);
  auto data = fw::survival_data(cohort, columns).with_context({.executor = fw::ThreadExecutor{threads}});
  if (censor_at) data = fw::censor_at(data, *censor_at);
  fw::RecommendOptions options{.keep = kept_in(cohort)};
  for (const auto& [name, cutoff] : dichotomise)
    if (!options.dichotomise.emplace(cohort.name(cohort.find(name)), cutoff).second)
      fw::detail::refuse("--dichotomise names ", fw::detail::quote(name), " twice; give it one cut-off");
  const auto list = fw::recommended_strategies(data, options);
  const auto compared = fw::compare(data, list.strategies, schemes);
  std::ostringstream out;
  out << data << fw::describe_input(cohort, columns, data) << list << '\n'
      << compared << '\n'
      << fw::describe_choice(compared);
  return out.str();
}
