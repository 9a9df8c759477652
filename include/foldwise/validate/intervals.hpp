// Bootstrap intervals from stored predictions. Nothing is refitted.
#pragma once

#include <algorithm>
#include <cmath>
#include <concepts>
#include <cstddef>
#include <cstdint>
#include <foldwise/core/confidence_interval.hpp>
#include <foldwise/core/detail/sort.hpp>
#include <foldwise/core/detail/t_distribution.hpp>
#include <foldwise/data/data_set.hpp>
#include <foldwise/resample/bootstrap.hpp>
#include <foldwise/validate/detail/fold_loop.hpp>
#include <foldwise/validate/detail/redrawn.hpp>
#include <foldwise/validate/predictions.hpp>
#include <numbers>
#include <optional>
#include <string>
#include <utility>
#include <vector>

namespace foldwise {

/// How a bootstrap interval is drawn.
struct IntervalOptions {
  /// With batches, the interval is for new batches, and not only for new subjects of these. If not given, data with
  /// batches are drawn both ways, and the wider interval counts: either alone can be too narrow.
  std::optional<Draw> by{};
  int draws = 1000;
  double level = 0.95;
  std::uint64_t seed = 0;
};

namespace detail {

/// Where row i helps to predict row j, and j to predict i, their terms are alike, which fixed predictions cannot show.
/// For a linear score that is all training noise, that doubles the variance.
inline constexpr double widening_for_training = std::numbers::sqrt2;

/// Several models' figures on the same bootstrap draws of their stored predictions. One draw serves every repeat.
template <class Data>
class DrawnFigures {
 public:
  template <class Measure>
  DrawnFigures(const Data& data, const Measure& metric, const std::vector<std::vector<Predictions>>& models,
               const IntervalOptions& options, Draw by, double widening)
      : data_(data),
        options_(options),
        by_(by),
        widening_(widening),
        bounds_(bounds_of<Measure>()),
        blocks_(blocks_to_draw(data, by, "the bootstrap")) {
    if (options.draws < 20 || options.draws > 1'000'000)
      refuse_value("the bootstrap: draws", options.draws, "be 20 to 1000000");
    require_level("the confidence level", options.level);
    observed_ = Redrawn(for_parts_of(data.outcome(), metric), data.outcome(), models)
                    .figures(Eigen::VectorXi::Ones(data.rows()));
    const Redrawn redrawn(metric, data.outcome(), models);
    drawn_ = large_matrix(std::ssize(models), options.draws);
    data.context().run(static_cast<std::size_t>(options.draws), [&](std::size_t draw) {
      Random random(mix_seeds({options.seed, data.context().seed, draw, 0xB007}));
      const auto figures = redrawn.figures(take(draw_counts(blocks_.count(), random), blocks_.of_row));
      for (Index m = 0; m < drawn_.rows(); ++m) drawn_(m, static_cast<Index>(draw)) = at(figures, m).value_or(missing);
    });
  }

  [[nodiscard]] ConfidenceInterval of(Index model) const {
    return summarise(at(observed_, model), drawn_.row(model), bounds_);
  }

  [[nodiscard]] ConfidenceInterval of_difference(Index model, Index less) const {
    const Estimate& first = at(observed_, model);
    const Estimate& second = at(observed_, less);
    Estimate estimate = first.has_value() ? second : first;
    if (estimate.has_value()) estimate = first.value() - second.value();
    const double span = bounds_.highest - bounds_.lowest;
    return summarise(estimate, drawn_.row(model) - drawn_.row(less), {-span, span});
  }

 private:
  /// Percentiles, stretched about the median as Student's interval of n blocks is wider than the normal one. Taking
  /// further percentiles instead would soon run out of draws: those of a few blocks have short tails.
  [[nodiscard]] ConfidenceInterval summarise(const Estimate& estimate, const Eigen::RowVectorXd& draws,
                                             Bounds bounds) const {
    const std::vector<double> sorted = sorted_values(draws.transpose());
    const Index undefined = draws.size() - std::ssize(sorted);
    const bool batches = by_ == Draw::batches;
    ConfidenceInterval result{
        .estimate = estimate, .ends = {estimate, estimate}, .standard_error = estimate, .level = options_.level};
    result.method =
        concat(draws.size(), " draws of ", batches ? describe_batches(data_, blocks_) : describe_units(data_, blocks_));
    if (!estimate.has_value()) return result;
    const std::string gaps = concat("the figure is undefined in ", undefined, " of ", draws.size(), " draws");
    if (25 * undefined > draws.size()) {  // as with three events or fewer, whose few values give no spread
      result.ends.lower = result.ends.upper = result.standard_error = Estimate::undefined(gaps);
      return result;
    }
    const auto n = static_cast<double>(blocks_.count());
    const double stretch = widening_ * std::sqrt(n / (n - 1)) * t_critical_value(options_.level, n - 1) /
                           normal_critical_value(options_.level);
    // Some estimators pass their bounds a little, and the stretch alone is to be cut.
    bounds = {std::min(bounds.lowest, sorted.front()), std::max(bounds.highest, sorted.back())};
    const auto end_at = [&, median = sorted_quantile(sorted, 0.5)](double share) {
      return std::clamp(median + stretch * (sorted_quantile(sorted, share) - median), bounds.lowest, bounds.highest);
    };
    result.ends = {end_at((1 - options_.level) / 2), end_at((1 + options_.level) / 2)};
    // A copy, since Eigen sums in an order that follows the address of its values.
    const Eigen::ArrayXd values = Eigen::Map<const Eigen::ArrayXd>(sorted.data(), std::ssize(sorted));
    result.standard_error =
        widening_ * std::sqrt((values - values.mean()).square().sum() / static_cast<double>(values.size() - 1));
    if (undefined > 0) result.cautions.push_back(gaps);
    add_cautions(result.cautions);
    return result;
  }

  /// The thresholds come from the coverage in docs/simulation.md.
  void add_cautions(std::vector<std::string>& cautions) const {
    if (by_ == Draw::batches && blocks_.count() < 20)
      cautions.push_back(concat("with only ", blocks_.count(), " batches to draw, the interval may be too narrow"));
    if (by_ == Draw::subjects && blocks_.count() < 20)
      cautions.push_back(concat("with only ", describe_units(data_, blocks_), " to draw, the interval is too narrow"));
    if (options_.draws < 200) cautions.emplace_back("with under 200 draws, the interval is too narrow");
    if (HasCases<typename Data::Outcome> && blocks_.events.sum() < 30)
      cautions.push_back(concat("with only ",
                                counted(blocks_.events.sum(), informative_row_name<typename Data::Outcome>()),
                                ", the interval may be too narrow"));
  }

  Data data_;
  IntervalOptions options_;
  Draw by_;
  double widening_;
  Bounds bounds_;
  Blocks blocks_;
  std::vector<Estimate> observed_;
  Eigen::MatrixXd drawn_;  ///< models x draws
};

/// The draws that the options ask for. Standard errors and intervals are `widening` times those of the draws.
template <class Data>
class BootstrapFigures {
 public:
  template <class Measure>
  BootstrapFigures(const Data& data, const Measure& metric, const std::vector<std::vector<Predictions>>& models,
                   const IntervalOptions& options, double widening)
      : first_(data, metric, models, options, options.by.value_or(Draw::subjects), widening) {
    if (data.batch().empty() || options.by == Draw::batches) return;
    if (!options.by && batch_blocks(data, "the bootstrap").count() >= 2)
      by_batch_.emplace(data, metric, models, options, Draw::batches, widening);
    ignores_batches_ = !by_batch_;
  }

  [[nodiscard]] ConfidenceInterval of(Index model) const {
    return combined([&](const DrawnFigures<Data>& figures) { return figures.of(model); });
  }

  [[nodiscard]] ConfidenceInterval of_difference(Index model, Index less) const {
    return combined([&](const DrawnFigures<Data>& figures) { return figures.of_difference(model, less); });
  }

 private:
  template <class Read>
  [[nodiscard]] ConfidenceInterval combined(const Read& read) const {
    ConfidenceInterval result = read(first_);
    if (ignores_batches_ && result.has_ends())
      result.cautions.emplace_back(
          "the interval holds for these batches, and is too narrow for new ones if batches differ");
    return by_batch_ ? wider(result, read(*by_batch_)) : result;
  }

  static ConfidenceInterval wider(ConfidenceInterval by_subject, const ConfidenceInterval& by_batch) {
    if (!by_subject.has_ends()) return by_subject;
    if (!by_batch.has_ends()) {
      by_subject.cautions.push_back("the interval holds for these batches only: drawing batches, " +
                                    by_batch.ends.lower.reason());
      return by_subject;
    }
    if (by_batch.upper() - by_batch.lower() > by_subject.upper() - by_subject.lower()) return by_batch;
    for (const std::string& caution : by_batch.cautions)
      if (!contains(by_subject.cautions, caution)) by_subject.cautions.push_back(caution);
    return by_subject;
  }

  DrawnFigures<Data> first_;
  std::optional<DrawnFigures<Data>> by_batch_;
  bool ignores_batches_ = false;
};

/// `read(figures)` for the predictions of the results, or why they have none.
template <class Measure, class Read, HeldOut First, HeldOut... Others>
[[nodiscard]] ConfidenceInterval bootstrap(const Measure& metric, const IntervalOptions& options, const Read& read,
                                           const First& first, const Others&... others) {
  std::vector<std::vector<Predictions>> models;
  const auto failure =
      failure_of([&] { models = {predictions_for(metric, first), predictions_for(metric, others)...}; });
  ConfidenceInterval result;
  if (failure) {
    result = ConfidenceInterval::undefined(*failure);
  } else {
    const auto same_rows = [](const Predictions& a, const Predictions& b) { return a.rows == b.rows; };
    if (!std::equal(models.front().begin(), models.front().end(), models.back().begin(), models.back().end(),
                    same_rows))
      refuse({"other_rows"},
             "a paired difference needs both results on the same rows and folds; use compare(), or one test set");
    result = read(
        BootstrapFigures(first.data(), metric, models, options, First::shares_training ? widening_for_training : 1));
    if (First::shares_training && result.has_ends()) result.method += ", widened for the variation of training";
  }
  result.name = name_of(metric, "figure");
  return result;
}

template <HeldOut V, class Measure>
[[nodiscard]] ConfidenceInterval interval_of(const V& results, const Measure& metric, const IntervalOptions& options) {
  return bootstrap(metric, options, [](const auto& figures) { return figures.of(0); }, results);
}

}  // namespace detail

/// The first figure less the second, with both on the same bootstrap draws. Both results are cross-validations on the
/// same folds, or validations on the same test set.
template <HeldOut First, HeldOut Second, detail::JudgesRows Measure>
[[nodiscard]] ConfidenceInterval paired_difference(const First& first, const Second& second, const Measure& metric,
                                                   const IntervalOptions& options = {}) {
  if (!(first.data().outcome() == second.data().outcome()))
    detail::refuse({"other_rows"},
                   "a paired difference needs both results on the same rows, but their outcomes differ");
  ConfidenceInterval result = detail::bootstrap(
      metric, options, [](const auto& figures) { return figures.of_difference(0, 1); }, first, second);
  result.name.insert(0, "difference in ");
  return result;
}

}  // namespace foldwise
