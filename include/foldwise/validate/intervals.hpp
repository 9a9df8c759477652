// Bootstrap intervals from stored predictions. Nothing is refitted.
#pragma once

#include <cmath>
#include <concepts>
#include <cstddef>
#include <cstdint>
#include <foldwise/core/confidence_interval.hpp>
#include <foldwise/core/data_set.hpp>
#include <foldwise/core/sort.hpp>
#include <foldwise/resample/bootstrap.hpp>
#include <foldwise/solver/t_distribution.hpp>
#include <foldwise/validate/fold_loop.hpp>
#include <foldwise/validate/predictions.hpp>
#include <numbers>
#include <string>
#include <utility>
#include <vector>

namespace foldwise {

struct IntervalOptions {
  Draw by = Draw::subjects;  ///< With batches, the interval is for new batches, and not only for new subjects of these.
  int draws = 1000;
  double level = 0.95;
  std::uint64_t seed = 0;
};

namespace detail {

/// Several models' predictions of the same rows, ready to be judged on draws of those rows.
template <class Outcome>
class Redrawn {
 public:
  /// It refers to the `models`.
  template <class Measure>
  Redrawn(const Measure& metric, Outcome whole, const std::vector<std::vector<Predictions>>& models)
      : whole_(std::move(whole)), models_(models) {
    for (std::size_t r = 0; r < models.front().size(); ++r) {
      DrawJudge<Outcome>& its = judges_.emplace_back();
      if constexpr (requires { metric.judge_of_draws({}); }) {
        std::vector<Eigen::VectorXd> scores;
        scores.reserve(models.size());
        for (const std::vector<Predictions>& model : models) scores.emplace_back(model[r].values.col(0));
        its = metric.judge_of_draws(scores);
      }
      if (its) continue;
      its = [metric, &models, r](const Outcome& drawn, const Rows& positions) {
        std::vector<Estimate> figures;
        figures.reserve(models.size());
        for (const auto& model : models) figures.push_back(judge(metric, drawn, take_rows(model[r].values, positions)));
        return figures;
      };
    }
  }

  /// Each model's mean figure over its repeats, where a row counts `times[row]` times. Repeats where the metric is
  /// undefined are left out.
  [[nodiscard]] std::vector<Estimate> figures(const Eigen::VectorXi& times) const {
    std::vector<double> sum(models_.size());
    std::vector<double> count(models_.size());
    std::vector<Estimate> result(models_.size(), Estimate::undefined("there are no rows"));
    for (std::size_t r = 0; r < judges_.size(); ++r) {
      const Rows& predicted = models_.front()[r].rows;
      const Rows positions = repeated(take(times, predicted));
      if (positions.empty()) continue;
      Rows rows = positions;
      for (Index& row : rows) row = at(predicted, row);
      result = judges_[r](whole_.subset(rows), positions);
      for (std::size_t m = 0; m < result.size(); ++m) {
        sum[m] += result[m].value_or(0);
        count[m] += result[m].has_value() ? 1 : 0;
      }
    }
    for (std::size_t m = 0; m < result.size(); ++m)
      if (count[m] > 0) result[m] = sum[m] / count[m];
    return result;
  }

 private:
  Outcome whole_;
  const std::vector<std::vector<Predictions>>& models_;
  std::vector<DrawJudge<Outcome>> judges_;  ///< By repeat.
};

/// Several models' figures on the same bootstrap draws of their stored predictions. One draw serves every repeat.
template <class Data>
class BootstrapFigures {
 public:
  template <class Measure>
  BootstrapFigures(const Data& data, const Measure& metric, const std::vector<std::vector<Predictions>>& models,
                   const IntervalOptions& options)
      : data_(data), options_(options), blocks_(blocks_to_draw(data, options.by, "the bootstrap")) {
    if (options.draws < 20 || options.draws > 1'000'000)
      reject("the bootstrap: draws", options.draws, "be 20 to 1000000");
    require_level("the confidence level", options.level);
    observed_ = Redrawn(for_parts_of(data.outcome(), metric), data.outcome(), models)
                    .figures(Eigen::VectorXi::Ones(data.rows()));
    const Redrawn redrawn(metric, data.outcome(), models);
    drawn_.resize(std::ssize(models), options.draws);
    data.context().run(static_cast<std::size_t>(options.draws), [&](std::size_t draw) {
      Random random(mix_seeds({options.seed, data.context().seed, draw, 0xB007}));
      const auto figures = redrawn.figures(take(draw_counts(blocks_.count(), random), blocks_.of_row));
      for (Index m = 0; m < drawn_.rows(); ++m) drawn_(m, static_cast<Index>(draw)) = at(figures, m).value_or(missing);
    });
  }

  [[nodiscard]] ConfidenceInterval of(Index model) const { return summarise(at(observed_, model), drawn_.row(model)); }

  [[nodiscard]] ConfidenceInterval of_difference(Index model, Index less) const {
    const Estimate& first = at(observed_, model);
    const Estimate& second = at(observed_, less);
    Estimate estimate = first.has_value() ? second : first;
    if (estimate.has_value()) estimate = first.value() - second.value();
    return summarise(estimate, drawn_.row(model) - drawn_.row(less));
  }

 private:
  /// Percentiles, widened for few blocks as Student's interval is wider than the normal one (Hesterberg 2015).
  [[nodiscard]] ConfidenceInterval summarise(const Estimate& estimate, const Eigen::RowVectorXd& draws) const {
    const std::vector<double> sorted = sorted_values(draws.transpose());
    const Index undefined = draws.size() - std::ssize(sorted);
    const bool batches = options_.by == Draw::batches;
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
    const double z = std::sqrt(n / (n - 1)) * t_critical_value(options_.level, n - 1);
    const double tail = std::erfc(z / std::numbers::sqrt2) / 2;
    result.ends = {sorted_quantile(sorted, tail), sorted_quantile(sorted, 1 - tail)};
    const Eigen::Map<const Eigen::ArrayXd> values(sorted.data(), std::ssize(sorted));
    result.standard_error = std::sqrt((values - values.mean()).square().sum() / static_cast<double>(values.size() - 1));
    if (undefined > 0) result.cautions.push_back(gaps);
    add_cautions(result.cautions);
    return result;
  }

  /// The thresholds come from the coverage in docs/simulation.md.
  void add_cautions(std::vector<std::string>& cautions) const {
    if (options_.by == Draw::batches && blocks_.count() < 20)
      cautions.push_back(concat("with only ", blocks_.count(), " batches to draw, the interval is ",
                                blocks_.count() < 10 ? "" : "a little ", "too narrow"));
    if (options_.by == Draw::subjects && !data_.batch().empty())
      cautions.emplace_back("the interval holds for these batches, and is too narrow for new ones if batches differ");
    if (options_.by == Draw::subjects && blocks_.count() < 20)
      cautions.push_back(concat("with only ", describe_units(data_, blocks_), " to draw, the interval is too narrow"));
    if (options_.draws < 200) cautions.emplace_back("with under 200 draws, the interval is too narrow");
    if (std::same_as<Data, SurvivalData> && blocks_.events.sum() < 30)
      cautions.push_back(
          concat("with only ", counted(blocks_.events.sum(), "event"), ", the interval may be too narrow"));
  }

  Data data_;
  IntervalOptions options_;
  Blocks blocks_;
  std::vector<Estimate> observed_;
  Eigen::MatrixXd drawn_;  ///< models x draws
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
      refuse("a paired difference needs both results on the same rows and folds; use compare(), or one test set");
    result = read(BootstrapFigures(first.data(), metric, models, options));
    if (First::shares_training && result.has_ends())
      result.cautions.emplace_back(
          "the interval is approximate: it leaves out the variation of training, so it is too narrow where there are "
          "few outcomes for each predictor");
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
    detail::refuse("a paired difference needs both results on the same rows, but their outcomes differ");
  ConfidenceInterval result = detail::bootstrap(
      metric, options, [](const auto& figures) { return figures.of_difference(0, 1); }, first, second);
  result.name.insert(0, "difference in ");
  return result;
}

}  // namespace foldwise
