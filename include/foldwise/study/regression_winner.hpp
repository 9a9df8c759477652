#pragma once

#include <algorithm>
#include <cmath>
#include <concepts>
#include <foldwise/core/moments.hpp>
#include <foldwise/core/sort.hpp>
#include <foldwise/core/text_table.hpp>
#include <foldwise/study/schemes.hpp>
#include <sstream>
#include <string>
#include <type_traits>

namespace foldwise {

/// The best strategy of the conservative scheme, refitted to all the rows: its coefficients, those with the largest
/// effect first, and how often the folds selected their terms. If no strategy beats the mean, it says that nothing
/// predicts.
template <std::same_as<RegressionData> Data>
[[nodiscard]] std::string describe_winner(const Data& data, const std::type_identity_t<Strategies<Data>>& strategies,
                                          const SchemeRankings<Data>& rankings, Index most_coefficients = 40) {
  if (most_coefficients < 0) detail::reject("the number of coefficients to show", most_coefficients, "be at least 0");
  const Ranking::Entry& best = rankings.conservative().ranking.entries().front();
  const Estimate r_squared = best.figures.at(1).estimate();
  if (!r_squared.has_value()) return "No strategy could be validated: " + r_squared.reason() + ".\n";
  if (r_squared.value() <= 0)
    return "Nothing predicts: no strategy does better on held-out rows than the mean of the response.\n";

  const auto named =
      std::find_if(strategies.begin(), strategies.end(), [&](const auto& each) { return each.name == best.name; });
  if (named == strategies.end())
    detail::refuse("the winner, ", detail::quote(best.name), ", is not in this list; pass the one that was ranked");
  const AnyModel fitted = named->strategy.fit(data);
  if (!usable(fitted.status()))
    return detail::concat("Winner: ", best.name, ". On all the rows, ", describe(fitted.status()), ".\n");
  const FrozenModel model = fitted.freeze();
  const LinearScore& score = model.score;
  const Predictors x = model.transform(data.predictors());
  const SelectionFrequency frequency = rankings.conservative().comparison[best.name].selection_frequency();
  Eigen::VectorXd effect = score.slope;
  for (Index k = 0; k < effect.size(); ++k)
    effect[k] *= detail::Moments(x.column(detail::at(score.columns, k)), data.weight() / data.weight().sum()).scale;
  Rows order = detail::sequence(effect.size());
  detail::sort_by(order, [&](Index k) { return -std::abs(effect[k]); });
  order.resize(static_cast<std::size_t>(std::min(most_coefficients, effect.size())));

  detail::TextTable table({"term", "coefficient", "per SD", "selected in folds"});
  table.add({"(intercept)", detail::significant(score.intercept(), 6)});
  for (const Index k : order) {
    const Index column = detail::at(score.columns, k);
    const std::vector<std::string> sources = score.schema.sources_of({column});
    const bool original = score.schema.term(score.schema.term_of(column)).name == sources.front();
    table.add({score.schema.column_name(column), detail::significant(score.slope[k], 6),
               detail::significant(effect[k], 3),
               original ? detail::fixed(100 * frequency[sources.front()], 0) + '%' : ""});
  }
  std::ostringstream out;
  out << "Winner: " << best.name << ". Refitted to all the rows, it has "
      << detail::counted(effect.size(), "coefficient") << ".\n"
      << table;
  if (effect.size() > most_coefficients)
    out << detail::concat("The ", most_coefficients, " with the largest effect are shown (--coefficients).\n");
  if (effect.size() == 0) out << "Nothing predicts: on all the rows, tuning chose the mean of the response.\n";
  return out.str();
}

}  // namespace foldwise
