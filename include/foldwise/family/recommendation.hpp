#pragma once

#include <algorithm>
#include <cmath>
#include <concepts>
#include <foldwise/regression/alm.hpp>
#include <foldwise/regression/lars.hpp>
#include <foldwise/regression/least_squares.hpp>
#include <foldwise/regression/penalized_linear.hpp>
#include <foldwise/regression/two_stage_lars.hpp>
#include <foldwise/resample/tuning_folds.hpp>
#include <foldwise/strategy/tuned.hpp>
#include <foldwise/survival/catalogue.hpp>
#include <map>
#include <ostream>
#include <string>
#include <utility>
#include <vector>

namespace foldwise {

template <class Data>
struct Recommendation {
  Strategies<Data> strategies{};
  std::vector<std::string> left_out{};      ///< What the list lacks, and why.
  std::vector<std::string> single_terms{};  ///< The terms of Uni_Cox-1, Uni_Cox-2 and so on.

  friend std::ostream& operator<<(std::ostream& out, const Recommendation& list) {
    out << "Comparing " << detail::counted(list.strategies.size(), "strategy", "strategies") << ".\n";
    if (!list.single_terms.empty())
      out << "Uni_Cox-1 and onward take these terms in turn: " << detail::listed(list.single_terms, 50) << ".\n";
    for (const std::string& reason : list.left_out) out << "Left out: " << reason << ".\n";
    return out;
  }
};

struct RecommendOptions {
  std::map<std::string, double> dichotomise{};  ///< Expert cut-offs, for survival.
  std::vector<std::string> keep{};              ///< Terms that all but the null model keep unpenalized.
};

namespace detail {

template <class Data, class S>
[[nodiscard]] NamedStrategy<Data> tuned_entry(const std::string& name, S strategy) {
  return {name + ", tuned", Pipeline{MedianImpute{}, AnyStrategy<Data>(Tuned{std::move(strategy), TuningFolds{}})}};
}

/// The `plain` fitter on no terms, on the kept ones and on all, around the `tuned` strategies.
template <class Data, class Plain>
[[nodiscard]] Strategies<Data> around_tuned(const Data& data, const std::vector<std::string>& keep,
                                            const std::string& name, const Plain& plain,
                                            const Strategies<Data>& tuned) {
  const Index kept = std::ssize(positions_of(data.schema(), keep, "keep"));
  const Index terms = data.schema().term_count();
  const Pipeline imputed{MedianImpute{}, plain};
  Strategies<Data> list{{"Null model", OnColumns{{}, plain}}};
  if (kept > 0) list.push_back({name + ", " + counted(kept, "kept term"), OnColumns{keep, imputed}});
  if (kept == terms) return list;
  list.insert(list.end(), tuned.begin(), tuned.end());
  list.push_back({name + ", all " + counted(terms, "term"), imputed});
  return list;
}

/// Why the catalogue's stepwise families, and its others, do not suit these data; empty where they do.
struct CatalogueFit {
  std::string stepwise, others;

  explicit CatalogueFit(const SurvivalData& data) {
    const Index columns = data.columns();
    const Index events = data.outcome().event_count();
    // A fold, or a fold within one, trains on about two thirds of the events.
    if (events < 10) {
      others = concat(counted(events, "event"), ", under 10, are too few to choose among so many strategies");
    } else if (events < 3 * columns) {
      others = concat(counted(columns, "coefficient"), " from ", counted(events, "event"),
                      " are too many for the unpenalized fit that they start from or come near, which needs 3 events a "
                      "coefficient");
    } else if (columns > 50) {
      others = concat("with ", columns, " coefficients, over 50, the tuned penalties do their work in less time");
    }
    // MFP's time grows as rows x columns^3. The limit is some seconds a fold.
    const double work = static_cast<double>(data.rows()) * std::pow(static_cast<double>(columns + 5), 3);
    if (work > 5e7 || columns > 25)
      stepwise = concat("on ", data.rows(), " rows and ", counted(columns, "coefficient"), " they would take too long");
    if (others.empty() && static_cast<double>(data.rows()) * static_cast<double>(columns) > 5e5) others = stepwise;
  }
};

}  // namespace detail

/// The list that the program compares: the null model; Cox on the kept terms; tuned ridge, elastic net, lasso and
/// adaptive lasso; Cox on everything; and as much of `survival_catalogue` as the data can bear. With cut-offs, the kept
/// terms and the tuned lasso come dichotomised too. Each strategy imputes missing values from its training rows.
template <std::same_as<SurvivalData> Data>
[[nodiscard]] Recommendation<Data> recommended_strategies(const Data& data, const RecommendOptions& options = {}) {
  using detail::tuned_entry;
  const std::vector<std::string>& keep = options.keep;
  const detail::CatalogueFit fit(data);
  const CatalogueOptions catalogue{options.dichotomise, keep, fit.stepwise.empty()};
  detail::require_catalogue_options(data, catalogue);
  const AnyStrategy<Data> lasso = Tuned{CoxLasso{.keep = keep}, TuningFolds{}};
  Recommendation<Data> result{
      detail::around_tuned(data, keep, "Cox", Cox{},
                           {tuned_entry<Data>("Ridge", CoxRidge{.keep = keep}),
                            tuned_entry<Data>("Elastic net", CoxElasticNet{.keep = keep}),
                            tuned_entry<Data>("Lasso", CoxLasso{.keep = keep}),
                            tuned_entry<Data>("Adaptive lasso", CoxAdaptiveLasso{.keep = keep})})};
  Strategies<Data>& list = result.strategies;
  const auto add_dichotomised = [&](const std::string& name, const AnyStrategy<Data>& strategy) {
    list.push_back({name + ", dichotomised", Pipeline{MedianImpute{}, Dichotomise{options.dichotomise}, strategy}});
  };
  const auto cut = [&](const std::string& term) { return options.dichotomise.contains(term); };
  if (std::any_of(keep.begin(), keep.end(), cut)) add_dichotomised(list[1].name, OnColumns{keep, Cox{}});
  if (std::ssize(detail::positions_of(data.schema(), keep, "keep")) == data.schema().term_count()) return result;
  if (!options.dichotomise.empty()) add_dichotomised("Lasso, tuned", lasso);

  if (!fit.others.empty()) {
    result.left_out.push_back("the stepwise families (backward AIC, MFP), single-term models and fixed penalties: " +
                              fit.others);
    return result;
  }
  if (!fit.stepwise.empty()) result.left_out.push_back("the stepwise families (backward AIC, MFP): " + fit.stepwise);
  result.single_terms = detail::candidates_of(data.schema(), keep);
  for (NamedStrategy<Data>& entry : survival_catalogue(data, catalogue)) list.push_back(std::move(entry));
  return result;
}

/// The null model; least squares on the kept terms; tuned lasso, LAR, ALM, two-stage LARS, elastic net and ridge; least
/// squares on everything.
template <std::same_as<RegressionData> Data>
[[nodiscard]] Recommendation<Data> recommended_strategies(const Data& data, const RecommendOptions& options = {}) {
  using detail::tuned_entry;
  const std::vector<std::string>& keep = options.keep;
  if (!options.dichotomise.empty())
    detail::refuse(
        "the list for a continuous outcome takes no cut-offs; add Pipeline{Dichotomise{...}, strategy} to it");
  return {detail::around_tuned(
      data, keep, "Least squares", LeastSquares{},
      {tuned_entry<Data>("Lasso", Lasso{.keep = keep}), tuned_entry<Data>("LAR", Lar{.keep = keep}),
       tuned_entry<Data>("ALM", Alm{.keep = keep}),
       tuned_entry<Data>("Two-stage LARS", TwoStageLars{Lasso{.keep = keep}}),
       tuned_entry<Data>("Elastic net", ElasticNet{.keep = keep}), tuned_entry<Data>("Ridge", Ridge{.keep = keep})})};
}

}  // namespace foldwise
