#pragma once

#include <foldwise/family/recommendation.hpp>
#include <foldwise/qpcr/normalise.hpp>
#include <foldwise/study/added_value.hpp>
#include <foldwise/study/chosen_model.hpp>
#include <foldwise/study/detail/extreme_effects.hpp>
#include <foldwise/study/detail/progress.hpp>
#include <foldwise/study/omitted.hpp>
#include <foldwise/study/surprise.hpp>
#include <map>
#include <optional>
#include <string>
#include <type_traits>
#include <utility>
#include <vector>

namespace foldwise {

/// What `analyse` is told beside the data.
template <class Data>
struct AnalysisOptions {
  SchemeOptions schemes{};
  std::vector<std::string> keep{};  ///< The clinical terms. All the others count as genes.
  std::map<std::string, double> dichotomise{};
  std::optional<NormaliseCq> normalise{};  ///< Goes before every strategy.
  std::string choose{};                    ///< A strategy to take in place of the best.
  int permutations = 0;                    ///< Of the genes if terms are kept, and otherwise of all the predictors.
  std::optional<Data> omitted{};           ///< The same rows, with covariates that were left out.
  std::optional<Data> test{};
  Distributor spread = in_this_process;  ///< Of the permutations.
};

/// The whole workflow: compare, choose, refit, check and validate.
template <class Data>
struct Analysis {
  AnalysisOptions<Data> options;
  Recommendation<Data> list;
  SchemeComparison<Data> study;
  Shortlist shortlist;
  std::string chosen;
  ChosenModel model;  ///< The chosen strategy on all the rows.
  FitStatus status;
  Validation<Data, AnyModel> nested;  ///< With the choice of the best redone inside each fold.
  ConfidenceInterval nested_figure{};
  /// `held_out()` less the null model, and less a linear model of the kept terms, on the same folds.
  ConfidenceInterval over_null{};
  std::optional<ConfidenceInterval> over_clinical{};
  std::optional<PermutationTest> permutation{};
  std::optional<AddedValue> added_value{};
  std::vector<OmittedCheck> omitted{};
  std::optional<ExternalValidation<Data, ChosenModel>> external{};
  std::optional<ValidationSurprise> surprise{};

  [[nodiscard]] const Data& data() const { return study.data(); }

  /// The chosen strategy's own cross-validation, under the conservative scheme.
  [[nodiscard]] const Validation<Data, AnyModel>& own() const { return study.conservative().comparison[chosen]; }

  /// The predictions that the model is judged by: the nested ones, unless the user chose it.
  [[nodiscard]] const Validation<Data, AnyModel>& held_out() const { return options.choose.empty() ? nested : own(); }
};

namespace detail {

/// The user's choice, or else the best strategy that can be fitted to all the rows with effects that they support.
template <class Data>
[[nodiscard]] BestModel choose_and_fit(const SchemeComparison<Data>& study, const std::string& wanted) {
  std::vector<Ranking::Entry> ranked = study.conservative().ranking.entries();
  std::erase_if(ranked, [&](const Ranking::Entry& entry) { return !wanted.empty() && entry.name != wanted; });
  for (;;) {
    BestModel best = refit_best(
        ranked, study.strategies, study.data(),
        (wanted.empty() ? "no strategy could" : quote(wanted) + " could not") + " be validated and fitted: ");
    const std::optional<std::string> term = unsupported_term(best, study.data());
    if (!term) return best;
    std::erase_if(ranked, [&](const Ranking::Entry& entry) { return entry.name == best.chosen(); });
    if (ranked.empty() || !ranked.front().figures.front().has_value()) refuse_unsupported(quote(best.chosen()), *term);
  }
}

template <class Data>
[[nodiscard]] bool has_genes(const Analysis<Data>& analysis) {
  const Schema& schema = analysis.data().schema();
  return !analysis.options.keep.empty() && !candidates_of(schema, analysis.options.keep).empty();
}

template <class Data>
void compare_with_baselines(Analysis<Data>& analysis) {
  const IntervalOptions draws{.draws = analysis.data().rows() > 20'000 ? 200 : 1000,
                              .seed = analysis.options.schemes.seed};
  const auto over = [&](const std::vector<std::string>& terms) {
    const AnyStrategy<Data> plain = plain_model_of<Data>(terms);
    const auto baseline = cross_validate(
        analysis.data(), analysis.options.normalise ? Pipeline{*analysis.options.normalise, plain} : plain,
        SameSplits{analysis.held_out().splits()});
    return paired_difference(analysis.held_out(), baseline, analysis.study.metric(), draws);
  };
  analysis.nested_figure = analysis.nested.interval(analysis.study.metric(), draws);
  analysis.over_null = over({});
  if (has_genes(analysis)) analysis.over_clinical = over(analysis.options.keep);
}

struct OneRepeat {
  bool by_batch;
  SchemeOptions options;

  template <class Data>
  [[nodiscard]] std::vector<Split> splits(const Data& data) const {
    const int folds = options.folds.value_or(0);
    return by_batch ? BatchKFold{folds, 1, options.seed}.splits(data)
                    : StratifiedKFold{folds, 1, options.seed}.splits(data);
  }
};

/// Permutes the whole procedure, with the choice of the best, on one repeat of the conservative scheme.
template <class Data>
void permute(Analysis<Data>& analysis, const Data& data) {
  const auto& study = analysis.study;
  const AnyStrategy<Data> strategy =
      analysis.options.choose.empty() ? study.best_of() : named(study.strategies, analysis.chosen);
  const PermutationOptions options{
      .permutations = analysis.options.permutations, .seed = study.options.seed, .spread = analysis.options.spread};
  const OneRepeat folds{study.conservative().letter == 'B', study.options};
  if (has_genes(analysis)) {
    analysis.added_value = added_value_test(data, analysis.options.keep, strategy, folds, study.metric(), options);
  } else {
    analysis.permutation = permutation_test(data, strategy, folds, study.metric(), options);
  }
}

/// Whatever can be refused is refused before the long work.
template <class Data>
void require_analysis(const Data& data, const Strategies<Data>& strategies, const AnalysisOptions<Data>& options) {
  if (data.columns() == 0)
    refuse({"no_predictors"}, "there are no predictors: every column has another part, or is ignored");
  std::vector<std::string> trusted = data.trusted();
  trusted.insert(trusted.end(), options.keep.begin(), options.keep.end());
  FamilyOf<Data>::require_no_copy(data, trusted);
  if (!options.choose.empty()) static_cast<void>(named(strategies, options.choose));
  FamilyOf<Data>::require_enough(data, options.schemes);
  if (!options.keep.empty()) {  // every strategy but the null model would have the same fault
    const AnyStrategy<Data> plain = plain_model_of<Data>(options.keep);
    std::optional<std::string> term;
    static_cast<void>(failure_of([&] {
      term = unsupported_term(usable_fit(options.normalise ? Pipeline{*options.normalise, plain} : plain, data), data);
    }));
    if (term) refuse_unsupported("a model of the kept terms", *term);
  }
  if (options.test) in_test_set([&] { FamilyOf<Data>::require_judgeable(*options.test, options.schemes); });
  if (options.permutations != 0 && (options.permutations < 19 || options.permutations > 1'000'000))
    refuse_value("the number of permutations", options.permutations, "be 19 to 1000000, or 0 for none");
  if (!options.test) return;
  require_apart(data, options.test->with_predictors(
                          in_test_set([&] { return conform(options.test->predictors(), data.schema()); })));
}

}  // namespace detail

/// The workflow on a list of your own. What a model does not offer, such as `freeze()`, is left out. The context's
/// progress is of the whole.
template <class Data>
[[nodiscard]] Analysis<Data> analyse(const Data& given, std::type_identity_t<Recommendation<Data>> list,
                                     std::type_identity_t<AnalysisOptions<Data>> options) {
  if (options.normalise)
    for (NamedStrategy<Data>& entry : list.strategies) entry.strategy = Pipeline{*options.normalise, entry.strategy};
  options.schemes = detail::completed(given, options.schemes);
  detail::require_analysis(given, list.strategies, options);

  using Stage = detail::AnalysisProgress::Stage;
  const detail::AnalysisProgress progress(given.context(), options.schemes, !given.batch().empty(),
                                          options.permutations, options.choose.empty());
  const Data data = given.with_context(progress.context());

  progress.begin(Stage::comparing);
  SchemeComparison<Data> study = compare(data, list.strategies, options.schemes);
  progress.begin(Stage::too_short_to_count);
  const BestModel model = detail::choose_and_fit(study, options.choose);
  Shortlist shortlist = study.shortlist();
  progress.begin(Stage::nesting);
  Validation<Data, AnyModel> nested = study.nested();
  progress.begin(Stage::too_short_to_count);
  Analysis<Data> result{options,          std::move(list),
                        std::move(study), std::move(shortlist),
                        model.chosen(),   ChosenModel(model, options.schemes.horizons),
                        model.status(),   std::move(nested)};
  detail::compare_with_baselines(result);
  progress.begin(Stage::permuting);
  if (options.permutations > 0) detail::permute(result, data);
  progress.begin(Stage::too_short_to_count);
  if (options.omitted) {
    OmittedOptions horizon;
    if (!result.model.horizons.empty()) horizon.time = result.model.horizons.front();
    for (const Term& term : options.omitted->schema().terms())
      result.omitted.push_back(check_omitted(result.own(), *options.omitted, term.name, horizon));
  }
  if (options.test) {
    const auto& external = result.external.emplace(
        result.model,
        detail::in_training_columns(result.model, data.schema(), *options.test).with_context(data.context()));
    result.surprise = validation_surprise(result.study, result.chosen, external, result.study.metric());
  }
  return result;
}

/// The workflow on the recommended list.
template <class Data>
[[nodiscard]] Analysis<Data> analyse(const Data& data, const std::type_identity_t<AnalysisOptions<Data>>& options) {
  // The list is fitted to the shape of the data as the strategies will see them.
  const Data shape = options.normalise ? detail::transformed(*options.normalise, data).second : data;
  return analyse(data, recommended_strategies(shape, {options.dichotomise, options.keep}), options);
}

}  // namespace foldwise
