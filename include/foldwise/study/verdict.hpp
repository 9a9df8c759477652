#pragma once

#include <cmath>
#include <concepts>
#include <cstddef>
#include <foldwise/study/detail/worries.hpp>
#include <ostream>
#include <string>
#include <utility>
#include <vector>

namespace foldwise {

/// An analysis in plain words.
struct Verdict {
  std::vector<std::string> findings;
  std::vector<std::string> worries;

  friend std::ostream& operator<<(std::ostream& out, const Verdict& verdict) {
    for (const std::string& finding : verdict.findings) out << detail::printable(finding) << '\n';
    if (!verdict.worries.empty()) out << "To worry about:\n";
    for (const std::string& worry : verdict.worries) out << "- " << detail::printable(worry) << '\n';
    return out;
  }
};

namespace detail {

/// A difference of the leading metric, turned so that positive is better: its value, and the worse end of its interval.
template <class Data>
[[nodiscard]] std::pair<double, double> gain_of(const ConfidenceInterval& difference) {
  if constexpr (std::same_as<Data, SurvivalData>)
    return {difference.estimate.value_or(missing), difference.ends.lower.value_or(missing)};
  return {-difference.estimate.value_or(missing), -difference.ends.upper.value_or(missing)};
}

template <class Data>
[[nodiscard]] std::string say_choice(const Analysis<Data>& analysis) {
  const std::vector<std::string> terms = analysis.model.selected();
  return concat(
      "Chosen: ", with_meaning(analysis.chosen),
      analysis.options.choose.empty() ? concat(", the best of ", analysis.list.strategies.size()) : ", as you asked",
      ". Refitted to all the rows, it uses ",
      terms.empty() ? "no term" : concat(counted(terms.size(), "term"), ": ", listed(terms, 8)), '.');
}

template <class Data>
[[nodiscard]] std::string say_figure(const Analysis<Data>& analysis) {
  const std::string own = cell_of(analysis.own().pooled(analysis.study.metric()).estimate());
  const std::string nested = concat("Nested ", analysis.nested_figure.name, ": ", analysis.nested_figure.summary(),
                                    " under scheme ", analysis.study.conservative().letter);
  if (!analysis.nested_figure.estimate.has_value())
    return concat(nested, ". So there is no fair figure: the winner's own, ", own, ", was picked as the best.");
  if (!analysis.options.choose.empty())
    return concat(nested, ", for taking the best of the list. Your choice's own figure is ", own,
                  ", which is fair only if you chose before seeing the table.");
  return concat(nested, ". Report this one: the choice was redone inside every fold. The winner's own figure, ", own,
                ", is not fair, as it was picked as the best.");
}

template <class Data>
[[nodiscard]] std::string say_signal(const Analysis<Data>& analysis) {
  const std::vector<Ranking::Entry>& entries = analysis.study.conservative().ranking.entries();
  const auto [gain, at_worst] = gain_of<Data>(analysis.over_null);
  const std::string baseline = std::same_as<Data, SurvivalData> ? "chance" : "the training mean";
  const double p =
      analysis.permutation && analysis.permutation->observed.has_value() ? analysis.permutation->p_value() : missing;
  const std::string tested = std::isnan(p) ? "" : concat(" The permutation test gives p = ", significant(p, 3), '.');
  if (std::isnan(gain) ||
      (analysis.model.score.columns.empty() && entries.size() > 1 && !entries[1].figures.front().has_value()))
    return "Too little could be validated, so whether anything predicts is unknown.";
  if (analysis.model.score.columns.empty() || gain <= 0)
    return concat(analysis.options.choose.empty() ? "Nothing predicts" : "Your choice does not predict",
                  ": on held-out rows it does no better than ", baseline, '.', tested);
  if (!(at_worst > 0) || p > 0.05)
    return concat("Perhaps nothing predicts: its lead over ", baseline, " could be luck.", tested);
  return concat("It predicts better than ", baseline, '.', tested);
}

template <class Data>
[[nodiscard]] std::string say_genes(const Analysis<Data>& analysis) {
  if (analysis.options.keep.empty())
    return "To learn whether the genes add anything, name the clinical covariates (--keep).";
  if (!analysis.over_clinical) return "Every term is kept, so there are no genes to judge.";
  const auto [gain, at_worst] = gain_of<Data>(*analysis.over_clinical);
  if (std::isnan(gain))
    return "Whether the genes add anything is unknown: " + analysis.over_clinical->estimate.reason() + '.';
  const bool tested = analysis.added_value && analysis.added_value->gain.estimate.has_value();
  // By luck the clinical model may score under chance, so a lead over it alone is not enough.
  const bool add = tested ? gain > 0 && analysis.added_value->p_value() <= 0.05
                          : at_worst > 0 && gain_of<Data>(analysis.over_null).second > 0;
  std::string text = "The genes, or whatever is not kept, ";
  text += add ? (tested ? "add to" : "seem to add to") : "are not shown to add to";
  text += concat(" the clinical covariates: against a linear model of those, the ", analysis.over_clinical->name,
                 " is ", analysis.over_clinical->summary(), '.');
  if (tested)
    return concat(text, " Permuting the genes gives p = ", significant(analysis.added_value->p_value(), 3), '.');
  return add ? text + " For a p-value, add --permutations 199." : text;
}

}  // namespace detail

template <class Data>
[[nodiscard]] Verdict verdict(const Analysis<Data>& analysis) {
  Verdict result{{detail::say_choice(analysis), detail::say_figure(analysis), detail::say_signal(analysis),
                  detail::say_genes(analysis)},
                 detail::Worries(analysis).found};
  if (analysis.surprise)
    result.findings.push_back(
        detail::concat("Test set: ", analysis.surprise->test.name, ' ', analysis.surprise->test.summary(), '.'));
  return result;
}

/// The ranked tables, the shortlist, the largest coefficients and the verdict.
template <class Data>
std::ostream& operator<<(std::ostream& out, const Analysis<Data>& analysis) {
  constexpr std::size_t most = 20;
  out << analysis.list << '\n'
      << analysis.study << "\nShortlist of scheme " << analysis.study.conservative().letter
      << ": within one paired standard error of the best\n"
      << analysis.shortlist << '\n';
  if (!analysis.model.score.columns.empty()) out << coefficient_table(analysis, most);
  if (analysis.model.score.columns.size() > most)
    out << detail::concat("The ", most, " largest of ", analysis.model.score.columns.size(),
                          " are shown; --out has them all.\n");
  for (const OmittedCheck& check : analysis.omitted) out << '\n' << check;
  return out << "\nVerdict\n" << verdict(analysis);
}

}  // namespace foldwise
