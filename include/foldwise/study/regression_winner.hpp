#pragma once

#include <algorithm>
#include <cmath>
#include <concepts>
#include <foldwise/core/moments.hpp>
#include <foldwise/core/sort.hpp>
#include <foldwise/core/text_table.hpp>
#include <foldwise/linear/least_squares.hpp>
#include <foldwise/strategy/pipeline.hpp>
#include <foldwise/study/schemes.hpp>
#include <sstream>
#include <string>
#include <type_traits>

namespace foldwise {

/// The best strategy of the conservative scheme, refitted to all the rows: its coefficients, those with the largest
/// effect first, and how often the folds selected their terms. If no strategy beats the training mean it says that
/// nothing predicts, and if the lead is under two standard errors, that it may be chance.
template <std::same_as<RegressionData> Data>
[[nodiscard]] std::string describe_winner(const SchemeComparison<Data>& rankings, Index most_coefficients = 40) {
  const Data& data = rankings.data();
  if (most_coefficients < 0) detail::reject("the number of coefficients to show", most_coefficients, "be at least 0");
  const std::vector<Ranking::Entry>& entries = rankings.conservative().ranking.entries();
  const Ranking::Entry& best = entries.front();
  const Estimate error = best.figures.front().estimate();
  if (!error.has_value()) return "No strategy could be validated: " + error.reason() + ".\n";
  const auto& cv = rankings.conservative().comparison[best.name];
  const auto mean = cross_validate(data, OnColumns{{}, LeastSquares{}}, detail::SameSplits{cv.splits()});
  const ConfidenceInterval lead =
      paired_difference(mean, cv, MeanSquaredError{}, {.draws = 200, .seed = rankings.options.seed});
  if (lead.value() <= 1e-9 * error.value())
    return entries.size() > 1 && !entries[1].figures.front().has_value()
               ? "No other strategy could be validated, so whether anything predicts is unknown.\n"
               : "Nothing predicts: no strategy does better on held-out rows than the training mean.\n";

  const AnyModel fitted = named(rankings.strategies, best.name).fit(data);
  if (!usable(fitted.status()))
    return detail::concat("Winner: ", best.name, ". On all the rows, ", describe(fitted.status()), ".\n");
  const FrozenModel model = fitted.freeze();
  const LinearScore& score = model.score;
  const Predictors x = model.transform(data.predictors());
  const SelectionFrequency frequency = cv.selection_frequency();
  Eigen::VectorXd effect = score.slope;
  for (Index k = 0; k < effect.size(); ++k)
    effect[k] *= detail::Moments(x.column(detail::at(score.columns, k)), data.weight() / data.weight().sum()).scale;
  Rows order = detail::sequence(effect.size());
  detail::sort_by(order, [&](Index k) { return -std::abs(effect[k]); });
  order.resize(static_cast<std::size_t>(std::min(most_coefficients, effect.size())));

  detail::TextTable table({"term", "coefficient", "per SD", "folds using its term"});
  table.add({"(intercept)", detail::significant(score.intercept(), 6)});
  for (const Index k : order) {
    const Index column = detail::at(score.columns, k);
    double share = 1;
    for (const std::string& source : score.schema.sources_of({column})) share = std::min(share, frequency[source]);
    table.add({score.schema.column_name(column), detail::significant(score.slope[k], 6),
               detail::significant(effect[k], 3), detail::fixed(100 * share, 0) + '%'});
  }
  std::ostringstream out;
  if (lead.value() < 2 * lead.standard_error.value())
    out << "Perhaps nothing predicts: the winner's lead over the training mean is under two standard errors.\n";
  if (best.figures.at(1).estimate().value_or(1) <= 0)
    out << "The winner beats the training mean, but its R2 is not above 0: most of the error remains.\n";
  out << "Winner: " << best.name << ". Refitted to all the rows, it has "
      << detail::counted(effect.size(), "coefficient") << ".\n"
      << table;
  if (effect.size() > most_coefficients)
    out << detail::concat("The ", most_coefficients, " with the largest effect are shown (--coefficients).\n");
  if (effect.size() == 0) out << "Nothing predicts: on all the rows, tuning chose the mean of the response.\n";
  return out.str();
}

}  // namespace foldwise
