#pragma once

#include <algorithm>
#include <cstdint>
#include <foldwise/core/data_set.hpp>
#include <foldwise/preprocess/median_impute.hpp>
#include <foldwise/resample/batch_folds.hpp>
#include <foldwise/resample/k_fold.hpp>
#include <foldwise/strategy/pipeline.hpp>
#include <foldwise/strategy/tuned.hpp>
#include <foldwise/survival/cox.hpp>
#include <foldwise/survival/penalized_cox.hpp>
#include <foldwise/validate/any_strategy.hpp>
#include <set>
#include <string>
#include <vector>

namespace foldwise {

/// Inner folds that suit whatever training rows they meet: whole batches where there are at least three, so that the
/// penalty is chosen for new batches, and otherwise stratified. There are fewer folds if the rows allow no more.
struct TuningFolds {
  int folds = 5;
  std::uint64_t seed = 0;

  template <class Data>
  [[nodiscard]] std::vector<Split> splits(const Data& data) const {
    const auto at_most = [&](Index blocks) { return static_cast<int>(std::min<Index>(folds, blocks)); };
    const Index batches = data.batch().empty() ? 0 : detail::batch_blocks(data, "TuningFolds").count();
    if (batches >= 3) return BatchKFold{.folds = at_most(batches), .seed = seed}.splits(data);
    const Index units = detail::unit_blocks(data).count();
    if (units < 2) throw Error("one training subject is too few to tune on");
    return StratifiedKFold{.folds = at_most(units), .seed = seed}.splits(data);
  }
};

/// The null model; Cox on the terms to `keep`; ridge, elastic net and lasso, tuned, with those terms unpenalized; and
/// Cox on everything. Each imputes missing values from its training rows. A template only so that programs which do not
/// call it do not compile it.
template <std::same_as<SurvivalData> Data>
[[nodiscard]] Strategies<Data> penalized_cox_strategies(const Data& data, const std::vector<std::string>& keep = {}) {
  for (const std::string& name : keep) static_cast<void>(data.schema().find(name, "keep"));
  const Index kept = std::ssize(std::set(keep.begin(), keep.end()));
  const Index terms = data.schema().term_count();
  const auto imputed = [](auto strategy) { return Pipeline{MedianImpute{}, std::move(strategy)}; };
  Strategies<Data> list{{"Null model", OnColumns{{}, Cox{}}}};
  if (kept > 0) list.push_back({"Cox, " + detail::counted(kept, "kept term"), OnColumns{keep, imputed(Cox{})}});
  if (kept == terms) return list;
  list.push_back({"Ridge, tuned", imputed(Tuned{CoxRidge{.keep = keep}, TuningFolds{}})});
  list.push_back({"Elastic net, tuned", imputed(Tuned{CoxElasticNet{.keep = keep}, TuningFolds{}})});
  list.push_back({"Lasso, tuned", imputed(Tuned{CoxLasso{.keep = keep}, TuningFolds{}})});
  list.push_back({"Cox, all " + detail::counted(terms, "term"), imputed(Cox{})});
  return list;
}

}  // namespace foldwise
