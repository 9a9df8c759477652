#pragma once

#include <cmath>
#include <cstddef>
#include <foldwise/document/verdict.hpp>
#include <foldwise/study/detail/worries.hpp>
#include <ostream>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

namespace foldwise {

namespace detail {

/// A difference of the leading metric, turned so that positive is better: its value, and the worse end of its interval.
template <class Data>
[[nodiscard]] std::pair<double, double> gain_of(const Analysis<Data>& analysis, const ConfidenceInterval& difference) {
  if (analysis.study.metric().better == Better::higher)
    return {difference.estimate.value_or(missing), difference.ends.lower.value_or(missing)};
  return {-difference.estimate.value_or(missing), -difference.ends.upper.value_or(missing)};
}

template <class Data>
[[nodiscard]] Finding say_choice(const Analysis<Data>& analysis) {
  const std::string chosen = concat(
      "Chosen: ", analysis.list.explained(analysis.chosen),
      analysis.options.choose.empty() ? concat(", the best of ", analysis.list.strategies.size()) : ", as you asked",
      '.');
  if (!analysis.model.has_selected()) return {{"chosen"}, chosen};
  const std::vector<std::string> terms = analysis.model.selected();
  return {{"chosen"},
          concat(chosen, " Refitted to all the rows, it uses ",
                 terms.empty() ? "no term" : concat(counted(terms.size(), "term"), ": ", listed(terms, 8)), '.')};
}

template <class Data>
[[nodiscard]] Finding say_figure(const Analysis<Data>& analysis) {
  const std::string own = cell_of(analysis.own().pooled(analysis.study.metric()).estimate());
  const std::string nested = concat("Nested ", analysis.nested_figure.name, ": ", analysis.nested_figure.summary(),
                                    " under scheme ", analysis.study.conservative().letter);
  if (!analysis.nested_figure.estimate.has_value())
    return {{"no_fair_figure"},
            concat(nested, ". So there is no fair figure: the winner's own, ", own, ", was picked as the best.")};
  if (!analysis.options.choose.empty())
    return {{"figure"},
            concat(nested, ", for taking the best of the list. Your choice's own figure is ", own,
                   ", which is fair only if you chose before seeing the table.")};
  return {{"figure"},
          concat(nested, ". Report this one: the choice was redone inside every fold. The winner's own figure, ", own,
                 ", is not fair, as it was picked as the best.")};
}

template <class Data>
[[nodiscard]] Finding say_signal(const Analysis<Data>& analysis) {
  const std::vector<Ranking::Entry>& entries = analysis.study.conservative().ranking.entries();
  const auto [gain, at_worst] = gain_of(analysis, analysis.over_null);
  const std::string_view baseline = FamilyOf<Data>::words.baseline;
  const double p =
      analysis.permutation && analysis.permutation->observed.has_value() ? analysis.permutation->p_value() : missing;
  const std::string tested = std::isnan(p) ? "" : concat(" The permutation test gives p = ", significant(p, 3), '.');
  if (std::isnan(gain) || (analysis.model.is_null() && entries.size() > 1 && !entries[1].figures.front().has_value()))
    return {{"signal_unknown"}, "Too little could be validated, so whether anything predicts is unknown."};
  if (analysis.model.is_null() || gain <= 0)
    return {{"no_signal"},
            concat(analysis.options.choose.empty() ? "Nothing predicts" : "Your choice does not predict",
                   ": on held-out rows it does no better than ", baseline, '.', tested)};
  if (!(at_worst > 0) || p > 0.05)
    return {{"signal_uncertain"},
            concat("Perhaps nothing predicts: its lead over ", baseline, " could be luck.", tested)};
  return {{"predicts"}, concat("It predicts better than ", baseline, '.', tested)};
}

template <class Data>
[[nodiscard]] Finding say_genes(const Analysis<Data>& analysis) {
  if (analysis.options.keep.empty())
    return {{"nothing_kept"}, "To learn whether the genes add anything, name the clinical covariates (`keep`)."};
  if (!analysis.over_clinical) return {{"no_genes"}, "Every term is kept, so there are no genes to judge."};
  const auto [gain, at_worst] = gain_of(analysis, *analysis.over_clinical);
  if (std::isnan(gain))
    return {{"genes_unknown"},
            "Whether the genes add anything is unknown: " + analysis.over_clinical->estimate.reason() + '.'};
  const bool tested = analysis.added_value && analysis.added_value->gain.estimate.has_value();
  // By luck the clinical model may score under chance, so a lead over it alone is not enough.
  const bool add = tested ? gain > 0 && analysis.added_value->p_value() <= 0.05
                          : at_worst > 0 && gain_of(analysis, analysis.over_null).second > 0;
  Finding result{{"genes_not_shown"}, "are not shown to add to"};
  if (add) result = tested ? Finding{{"genes_add"}, "add to"} : Finding{{"genes_seem_to_add"}, "seem to add to"};
  result.text = concat("The genes, or whatever is not kept, ", result.text,
                       " the clinical covariates: against a linear model of those, the ", analysis.over_clinical->name,
                       " is ", analysis.over_clinical->summary(), '.');
  if (tested)
    result.text += concat(" Permuting the genes gives p = ", significant(analysis.added_value->p_value(), 3), '.');
  if (add && !tested) result.text += " For a p-value, add `permutations` 199.";
  return result;
}

}  // namespace detail

/// What the analysis found, and what to worry about.
template <class Data>
[[nodiscard]] Verdict verdict(const Analysis<Data>& analysis) {
  Verdict result{{detail::say_choice(analysis), detail::say_figure(analysis), detail::say_signal(analysis),
                  detail::say_genes(analysis)}};
  if (analysis.surprise)
    result.findings.push_back(
        {{"test_figure"},
         detail::concat("Test set: ", analysis.surprise->test.name, ' ', analysis.surprise->test.summary(), '.')});
  detail::Worries(analysis, result).add_all();
  return result;
}

namespace detail {

template <class Data>
void print_analysis(std::ostream& out, const Analysis<Data>& analysis, const Verdict& its_verdict) {
  constexpr std::size_t most = 20;
  out << analysis.list << '\n'
      << analysis.study << "\nShortlist of scheme " << analysis.study.conservative().letter
      << ": within one paired standard error of the best\n"
      << analysis.shortlist << '\n';
  const std::size_t count = analysis.model.has_freeze() ? analysis.model.freeze().score.columns.size() : 0;
  if (count > 0) out << coefficient_table(analysis, most);
  if (count > most)
    out << concat("The ", most, " largest of ", count, " are shown; the results' files (`out`) have them all.\n");
  for (const OmittedCheck& check : analysis.omitted) out << '\n' << check;
  out << "\nVerdict\n" << its_verdict;
}

}  // namespace detail

/// The ranked tables, the shortlist, the largest coefficients and the verdict.
template <class Data>
std::ostream& operator<<(std::ostream& out, const Analysis<Data>& analysis) {
  detail::print_analysis(out, analysis, verdict(analysis));
  return out;
}

}  // namespace foldwise
