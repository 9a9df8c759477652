// The lists that the program compares. Each strategy imputes missing values from its training rows, and all but the
// null model hold the terms to `keep`, unpenalized. They are templates only so that programs which do not call them do
// not compile them.
#pragma once

#include <concepts>
#include <foldwise/core/data_set.hpp>
#include <foldwise/linear/alm.hpp>
#include <foldwise/linear/lars.hpp>
#include <foldwise/linear/penalized_linear.hpp>
#include <foldwise/preprocess/median_impute.hpp>
#include <foldwise/resample/tuning_folds.hpp>
#include <foldwise/strategy/pipeline.hpp>
#include <foldwise/strategy/tuned.hpp>
#include <foldwise/strategy/two_stage_lars.hpp>
#include <foldwise/survival/penalized_cox.hpp>
#include <foldwise/validate/any_strategy.hpp>
#include <set>
#include <string>
#include <utility>
#include <vector>

namespace foldwise {

namespace detail {

template <class Data, class S>
[[nodiscard]] NamedStrategy<Data> tuned_entry(const std::string& name, S strategy) {
  return {name + ", tuned", Pipeline{MedianImpute{}, Tuned{std::move(strategy), TuningFolds{}}}};
}

/// The `plain` fitter on no terms, on the kept ones and on all, around the `tuned` strategies.
template <class Data, class Plain>
[[nodiscard]] Strategies<Data> around_tuned(const Data& data, const std::vector<std::string>& keep,
                                            const std::string& name, const Plain& plain,
                                            const Strategies<Data>& tuned) {
  for (const std::string& term : keep) static_cast<void>(data.schema().find(term, "keep"));
  const Index kept = std::ssize(std::set(keep.begin(), keep.end()));
  const Index terms = data.schema().term_count();
  const Pipeline imputed{MedianImpute{}, plain};
  Strategies<Data> list{{"Null model", OnColumns{{}, plain}}};
  if (kept > 0) list.push_back({name + ", " + counted(kept, "kept term"), OnColumns{keep, imputed}});
  if (kept == terms) return list;
  list.insert(list.end(), tuned.begin(), tuned.end());
  list.push_back({name + ", all " + counted(terms, "term"), imputed});
  return list;
}

}  // namespace detail

/// The null model; Cox on the kept terms; tuned ridge, elastic net and lasso; Cox on everything.
template <std::same_as<SurvivalData> Data>
[[nodiscard]] Strategies<Data> standard_strategies(const Data& data, const std::vector<std::string>& keep = {}) {
  using detail::tuned_entry;
  return detail::around_tuned(data, keep, "Cox", Cox{},
                              {tuned_entry<Data>("Ridge", CoxRidge{.keep = keep}),
                               tuned_entry<Data>("Elastic net", CoxElasticNet{.keep = keep}),
                               tuned_entry<Data>("Lasso", CoxLasso{.keep = keep})});
}

/// The null model; least squares on the kept terms; tuned lasso, LAR, ALM, two-stage LARS, elastic net and ridge; least
/// squares on everything.
template <std::same_as<RegressionData> Data>
[[nodiscard]] Strategies<Data> standard_strategies(const Data& data, const std::vector<std::string>& keep = {}) {
  using detail::tuned_entry;
  return detail::around_tuned(
      data, keep, "Least squares", LeastSquares{},
      {tuned_entry<Data>("Lasso", Lasso{.keep = keep}), tuned_entry<Data>("LAR", Lar{.keep = keep}),
       tuned_entry<Data>("ALM", Alm{.keep = keep}),
       tuned_entry<Data>("Two-stage LARS", TwoStageLars{Lasso{.keep = keep}}),
       tuned_entry<Data>("Elastic net", ElasticNet{.keep = keep}), tuned_entry<Data>("Ridge", Ridge{.keep = keep})});
}

}  // namespace foldwise
