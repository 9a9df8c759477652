#pragma once

#include <foldwise/core/version.hpp>
#include <foldwise/document/detail/wording.hpp>
#include <foldwise/study/verdict.hpp>
#include <string>

namespace foldwise::detail {

template <class Data>
[[nodiscard]] Section methods_section(const Analysis<Data>& analysis) {
  const Words& words = FamilyOf<Data>::words;
  const SchemeComparison<Data>& study = analysis.study;
  const AnalysisOptions<Data>& options = analysis.options;
  std::string text =
      concat("We compared ", study.strategies.size(), ' ', words.models, " modelling strategies on ",
             text_of(analysis.data()), ", with foldwise ", version, " and the seed ", study.options.seed, ". ");
  if (!options.keep.empty())
    text += concat("Every model but the null one held ", listed(options.keep, options.keep.size()), ", unpenalized. ");
  text += FamilyOf<Data>::describe_outcome(analysis.data().outcome());
  std::vector<std::string> cutoffs;
  cutoffs.reserve(options.dichotomise.size());
  for (const auto& [name, cutoff] : options.dichotomise) cutoffs.push_back(concat(name, " at ", cutoff));
  if (!cutoffs.empty()) text += concat("Some strategies dichotomised ", listed(cutoffs, cutoffs.size()), ". ");
  if (options.normalise)
    text += concat("Cq values were normalised to ",
                   options.normalise->best ? concat("the ", *options.normalise->best, " most stable of ") : "",
                   listed(options.normalise->references, options.normalise->references.size()),
                   options.normalise->efficiencies.empty() ? "" : ", with each assay's efficiency",
                   analysis.data().schema().has(calibrator_name(options.normalise->references.front()))
                       ? ", after calibration between runs"
                       : "",
                   options.normalise->non_detects == NonDetects::as_missing
                       ? ". "
                       : ". A non-detect was set one cycle past its gene's highest training Cq. ");
  text += concat("Each was judged by ", counted(study.options.repeats.value_or(0), "repeat"), " of ",
                 study.options.folds.value_or(0), "-fold cross-validation",
                 HasCases<typename Data::Outcome> ? ", " + kind_of_folds<Data>() : "",
                 study.by_batch ? " (scheme A), and again with whole batches held out (scheme B). " : ". ",
                 analysis.data().has_identical_rows() ? "Identical rows counted as one subject. " : "",
                 analysis.data().has_subjects() ? "Rows of one subject stayed in one fold. " : "",
                 "Any normalisation, median imputation, selection and tuning were redone inside every fold. Strategies "
                 "were ranked by ");
  text += FamilyOf<Data>::describe_metric(study.options);
  text += concat(", pooled over each repeat's held-out predictions",
                 study.by_batch ? concat(", under the more conservative scheme, ", study.conservative().letter) : "",
                 ". ", options.choose.empty() ? "The best, " : "Our choice, ", analysis.list.explained(analysis.chosen),
                 ", was refitted to all the rows", words.fitted_with,
                 ". To remove the optimism of choosing, taking the best was itself cross-validated, in ",
                 analysis.nested.counts().folds, " outer folds; this nested ", analysis.nested_figure.name, " was ",
                 analysis.nested_figure.summary(), '.');
  if (analysis.nested_figure.has_ends())
    text +=
        concat(" Its interval is from a bootstrap of the held-out predictions: ", analysis.nested_figure.method, '.');
  if (options.permutations > 0)
    text +=
        concat(" The ", analysis.added_value ? "added value of the other predictors" : "whole procedure",
               " was tested with ", options.permutations, " permutations", study.by_batch ? " within batches." : ".");
  if (analysis.external)
    text += concat(" The final model was then applied, unchanged, to a test set of ",
                   counted(analysis.external->data().rows(), "row"), '.');
  return {"Methods", {text}};
}

}  // namespace foldwise::detail
