#pragma once

#include <foldwise/preprocess/median_impute.hpp>
#include <foldwise/resample/tuning_folds.hpp>
#include <foldwise/strategy/pipeline.hpp>
#include <foldwise/strategy/tuned.hpp>
#include <foldwise/validate/any_strategy.hpp>
#include <map>
#include <ostream>
#include <string>
#include <utility>
#include <vector>

namespace foldwise {

/// A list of strategies to compare, with what a reader should know of it.
template <class Data>
struct Recommendation {
  Strategies<Data> strategies{};
  std::vector<std::string> left_out{};            ///< What the list lacks, and why.
  std::vector<std::string> notes{};               ///< Sentences on its entries.
  std::map<std::string, std::string> meanings{};  ///< Of the entries whose names say little.

  /// A strategy's name, followed by its meaning if it has one.
  [[nodiscard]] std::string explained(const std::string& name) const {
    return meanings.contains(name) ? detail::concat(name, " (", meanings.at(name), ')') : name;
  }

  friend std::ostream& operator<<(std::ostream& out, const Recommendation& list) {
    out << "Comparing " << detail::counted(list.strategies.size(), "strategy", "strategies") << ".\n";
    for (const std::string& note : list.notes) out << note << '\n';
    for (const std::string& reason : list.left_out) out << "Left out: " << reason << ".\n";
    return out;
  }
};

/// What a recommended list is built around.
struct RecommendOptions {
  std::map<std::string, double> dichotomise{};  ///< Expert cut-offs, for a family that `takes_cutoffs`.
  std::vector<std::string> keep{};              ///< Terms that all but the null model keep unpenalized.
};

/// An entry for a list: the strategy, tuned on inner folds, after imputation.
template <class Data, class S>
[[nodiscard]] NamedStrategy<Data> tuned_entry(const std::string& name, S strategy) {
  return {name + ", tuned", Pipeline{MedianImpute{}, AnyStrategy<Data>(Tuned{std::move(strategy), TuningFolds{}})}};
}

/// The `plain` fitter on no terms, on the kept ones and on all, around the `tuned` strategies.
template <class Data, class Plain>
[[nodiscard]] Strategies<Data> around_tuned(const Data& data, const std::vector<std::string>& keep,
                                            const std::string& name, const Plain& plain,
                                            const Strategies<Data>& tuned) {
  const Index kept = std::ssize(detail::positions_of(data.schema(), keep, "keep"));
  const Index terms = data.schema().term_count();
  const Pipeline imputed{MedianImpute{}, plain};
  Strategies<Data> list{{"Null model", OnColumns{{}, plain}}};
  if (kept > 0) list.push_back({name + ", " + detail::counted(kept, "kept term"), OnColumns{keep, imputed}});
  if (kept == terms) return list;
  list.insert(list.end(), tuned.begin(), tuned.end());
  list.push_back({name + ", all " + detail::counted(terms, "term"), imputed});
  return list;
}

/// The list that the program compares: that of the outcome's family. Each strategy imputes missing values from its
/// training rows.
template <class Data>
[[nodiscard]] Recommendation<Data> recommended_strategies(const Data& data, const RecommendOptions& options = {}) {
  if (!FamilyOf<Data>::takes_cutoffs && !options.dichotomise.empty())
    detail::refuse({"not_offered"},
                   "the list for this outcome takes no cut-offs; add Pipeline{Dichotomise{...}, strategy} to it");
  return FamilyOf<Data>::recommended(data, options);
}

}  // namespace foldwise
