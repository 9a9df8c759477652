#pragma once

#include <concepts>
#include <foldwise/core/data_set.hpp>
#include <foldwise/metric/brier.hpp>
#include <foldwise/metric/concordance.hpp>
#include <foldwise/metric/squared_error.hpp>
#include <foldwise/metric/time_dependent.hpp>
#include <foldwise/resample/batch_folds.hpp>
#include <foldwise/resample/k_fold.hpp>
#include <foldwise/study/scheme_options.hpp>
#include <foldwise/validate/compare.hpp>
#include <optional>
#include <ostream>
#include <type_traits>
#include <utility>

namespace foldwise {

template <class Data>
struct SchemeRankings {
  struct Scheme {
    Comparison<Data> comparison;
    Ranking ranking;  ///< Pooled AUC, C and Brier score; or pooled mean squared error and R2.
  };

  SchemeOptions options;
  Scheme by_row;                   ///< Scheme A.
  std::optional<Scheme> by_batch;  ///< Scheme B, if the data have batches.

  /// The scheme to choose on: the one whose first figure is worse on average.
  [[nodiscard]] const Scheme& conservative() const {
    return by_batch && !by_row.ranking.more_conservative_than(by_batch->ranking) ? *by_batch : by_row;
  }

  friend std::ostream& operator<<(std::ostream& out, const SchemeRankings& result) {
    constexpr bool survival = std::same_as<Data, SurvivalData>;
    const std::string size =
        detail::concat(result.options.folds, " folds, ", detail::counted(result.options.repeats, "repeat"));
    out << "Scheme A, " << (survival ? "stratified by event: " : "random folds: ") << size << '\n'
        << result.by_row.ranking << '\n';
    if (result.by_batch)
      out << "Scheme B, whole batches held out: " << size << '\n'
          << result.by_batch->ranking << "\nChoose on scheme " << (&result.conservative() == &result.by_row ? 'A' : 'B')
          << (survival ? ", whose AUC is lower on average.\n" : ", whose error is higher on average.\n");
    out << "Figures are from held-out rows, pooled within a repeat. "
        << (survival ? "Higher AUC and C, and a lower Brier score, are better.\n"
                     : "Tuning is redone inside every fold.\n");
    if (result.options.repeats > 1) out << "In brackets is the SD over repeats, which is not a confidence interval.\n";
    return out << "The winner's figure is a little optimistic, because it was picked as the best.\n";
  }
};

namespace detail {

template <class Data, class... Metrics>
[[nodiscard]] SchemeRankings<Data> run_schemes(const Data& data, const Strategies<Data>& strategies,
                                               const SchemeOptions& options, const Metrics&... metrics) {
  using Scheme = typename SchemeRankings<Data>::Scheme;
  const auto run = [&](const auto& resampler) {
    Comparison<Data> comparison = compare(data, strategies, resampler);
    Ranking ranking = comparison.pooled(metrics...);
    return Scheme{std::move(comparison), std::move(ranking)};
  };
  std::optional<Scheme> by_batch;  // first, since it may have too few batches
  if (!data.batch().empty()) by_batch = run(BatchKFold{options.folds, options.repeats, options.seed});
  return {options, run(StratifiedKFold{options.folds, options.repeats, options.seed}), std::move(by_batch)};
}

}  // namespace detail

/// Compares the strategies under scheme A and, if there are batches, scheme B. A horizon or a number of folds that the
/// data cannot serve is refused before any fitting.
template <std::same_as<SurvivalData> Data>
[[nodiscard]] SchemeRankings<Data> rank_by_scheme(const Data& data,
                                                  const std::type_identity_t<Strategies<Data>>& strategies,
                                                  const SchemeOptions& options) {
  detail::require_time("the horizon", options.horizon);
  const TimeAuc auc{.time = options.horizon};
  const Estimate trial = auc(data.outcome(), Eigen::VectorXd::Zero(data.rows()));
  if (!trial.has_value())
    detail::refuse("the horizon is ", options.horizon, ", but ", trial.reason(),
                   "; choose one between the first event and the end of follow-up, in the unit of the time column");
  return detail::run_schemes(data, strategies, options, auc, HarrellC{}, Brier{.time = options.horizon});
}

template <std::same_as<RegressionData> Data>
[[nodiscard]] SchemeRankings<Data> rank_by_scheme(const Data& data,
                                                  const std::type_identity_t<Strategies<Data>>& strategies,
                                                  const SchemeOptions& options = {}) {
  if (!RSquared{}(data.outcome(), data.outcome().response()).has_value())
    detail::refuse("the response is ", data.outcome().response()[0],
                   " in every row, so there is nothing to predict; check its column");
  return detail::run_schemes(data, strategies, options, MeanSquaredError{}, RSquared{});
}

}  // namespace foldwise
