#pragma once

#include <cstdint>
#include <foldwise/core/data_set.hpp>
#include <foldwise/metric/brier.hpp>
#include <foldwise/metric/concordance.hpp>
#include <foldwise/metric/time_dependent.hpp>
#include <foldwise/resample/batch_folds.hpp>
#include <foldwise/resample/k_fold.hpp>
#include <foldwise/validate/compare.hpp>
#include <optional>
#include <ostream>
#include <type_traits>

namespace foldwise {

struct SchemeOptions {
  double horizon = missing;
  int folds = 5;
  int repeats = 10;
  std::uint64_t seed = 0;
};

/// Pooled AUC, C and Brier score, ranked by AUC.
struct SchemeRankings {
  SchemeOptions options;
  Ranking stratified;               ///< Scheme A.
  std::optional<Ranking> by_batch;  ///< Scheme B, if the data have batches.

  /// The scheme to choose on: the one whose AUC is lower on average.
  [[nodiscard]] const Ranking& conservative() const {
    return by_batch && !stratified.more_conservative_than(*by_batch) ? *by_batch : stratified;
  }

  friend std::ostream& operator<<(std::ostream& out, const SchemeRankings& result) {
    const std::string size =
        detail::concat(result.options.folds, " folds, ", detail::counted(result.options.repeats, "repeat"));
    out << "Scheme A, stratified by event: " << size << '\n' << result.stratified << '\n';
    if (result.by_batch)
      out << "Scheme B, whole batches held out: " << size << '\n'
          << *result.by_batch << "\nChoose on scheme " << (&result.conservative() == &result.stratified ? 'A' : 'B')
          << ", whose AUC is lower on average.\n";
    out << "Figures are from held-out rows, pooled within a repeat. Higher AUC and C, and a lower Brier score, are "
           "better.\n";
    if (result.options.repeats > 1) out << "In brackets is the SD over repeats, which is not a confidence interval.\n";
    return out << "The winner's figure is a little optimistic, because it was picked as the best.\n";
  }
};

/// Compares the strategies under scheme A and, if there are batches, scheme B. A horizon or a number of folds that the
/// data cannot serve is refused before any fitting.
template <std::same_as<SurvivalData> Data>
[[nodiscard]] SchemeRankings rank_by_scheme(const Data& data, const std::type_identity_t<Strategies<Data>>& strategies,
                                            const SchemeOptions& options) {
  detail::require_time("the horizon", options.horizon);
  const TimeAuc auc{.time = options.horizon};
  const Estimate trial = auc(data.outcome(), Eigen::VectorXd::Zero(data.rows()));
  if (!trial.has_value())
    detail::refuse("the horizon is ", options.horizon, ", but ", trial.reason(),
                   "; choose one between the first event and the end of follow-up, in the unit of the time column");
  const auto rank = [&](const auto& resampler) {
    return compare(data, strategies, resampler).pooled(auc, HarrellC{}, Brier{.time = options.horizon});
  };
  std::optional<Ranking> by_batch;  // first, since it may have too few batches
  if (!data.batch().empty()) by_batch = rank(BatchKFold{options.folds, options.repeats, options.seed});
  return {options, rank(StratifiedKFold{options.folds, options.repeats, options.seed}), std::move(by_batch)};
}

}  // namespace foldwise
