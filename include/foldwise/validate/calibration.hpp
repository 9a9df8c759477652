#pragma once

#include <concepts>
#include <cstddef>
#include <foldwise/survival/calibration.hpp>
#include <foldwise/validate/detail/event_rates.hpp>
#include <foldwise/validate/detail/fold_loop.hpp>
#include <foldwise/validate/figure.hpp>
#include <foldwise/validate/predictions.hpp>
#include <optional>
#include <string>
#include <vector>

namespace foldwise {

namespace detail {

/// Each repeat is calibrated alone. Averaging their predictions first would judge an ensemble, which flatters.
template <HeldOut V, class Calibrate>
[[nodiscard]] Calibration mean_calibration(const V& results, const std::vector<Predictions>& repeats,
                                           std::optional<int> groups, const Calibrate& calibrate) {
  std::vector<Calibration> each;
  FoldCounts counts;
  for (const Predictions& repeat : repeats) {
    const auto failure = failure_of([&] {
      each.push_back(calibrate(results.data().outcome().subset(repeat.rows), repeat.values.col(0), groups));
      groups = static_cast<int>(each.back().groups.size());
    });
    if (failure) counts.fail(*failure);
  }
  if (2 * counts.failed > std::ssize(repeats)) throw Error(counts.first_failure);
  Calibration mean = each.front();
  for (std::size_t g = 0; g < mean.groups.size(); ++g)
    mean.groups[g] = {mean_of(each, [&](const Calibration& one) { return one.groups[g].rows; }).value(),
                      mean_of(each, [&](const Calibration& one) { return one.groups[g].predicted; }),
                      mean_interval(each, [&](const Calibration& one) { return one.groups[g].observed; })};
  mean.level = mean_interval(each, [](const Calibration& one) { return one.level; });
  mean.slope = mean_interval(each, [](const Calibration& one) { return one.slope; });
  if (counts.failed > 0)
    mean.cautions.push_back(
        concat(counts.failed, " of ", repeats.size(), " repeats are left out: ", counts.first_failure));
  if (V::shares_training)
    mean.cautions.emplace_back(
        "the intervals leave out the variation of training, and pooling folds lowers a weak model's slope");
  if (results.data().has_subjects() || !results.data().batch().empty())
    mean.cautions.emplace_back(rows_taken_as_independent);
  return mean;
}

}  // namespace detail

/// Of a cross-validation's or a test set's predicted risks by `time`. Throws an `Error` if there are too few events by
/// then, or a fold failed.
template <HeldOut V>
  requires std::same_as<DataOf<V>, SurvivalData>
[[nodiscard]] Calibration calibration(const V& results, double time, std::optional<int> groups = {}) {
  Calibration result =
      detail::mean_calibration(results, results.survival({time}), groups,
                               [&](const SurvivalOutcome& outcome, VectorView survival, std::optional<int> count) {
                                 return calibration(outcome, Eigen::VectorXd(1 - survival.array()), time, count);
                               });
  if constexpr (V::shares_training)
    if (const std::string caution = detail::event_rate_caution(results.data().outcome(), results.splits(), time);
        !caution.empty())
      result.cautions.push_back(caution);
  return result;
}

template <HeldOut V>
  requires std::same_as<DataOf<V>, RegressionData>
[[nodiscard]] Calibration calibration(const V& results, std::optional<int> groups = {}) {
  return detail::mean_calibration(results, results.scores(), groups,
                                  [](const RegressionOutcome& outcome, VectorView predicted, std::optional<int> count) {
                                    return calibration(outcome, predicted, count);
                                  });
}

/// A continuous outcome has no horizon.
template <HeldOut V, std::floating_point Time>
  requires std::same_as<DataOf<V>, RegressionData>
Calibration calibration(const V& results, Time time) = delete;

}  // namespace foldwise
