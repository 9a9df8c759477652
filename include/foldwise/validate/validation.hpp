#pragma once

#include <algorithm>
#include <cstddef>
#include <foldwise/core/concepts.hpp>
#include <foldwise/core/split.hpp>
#include <foldwise/validate/event_rates.hpp>
#include <foldwise/validate/figure.hpp>
#include <foldwise/validate/fold_loop.hpp>
#include <foldwise/validate/selection_frequency.hpp>
#include <map>
#include <memory>
#include <optional>
#include <ostream>
#include <string>
#include <utility>
#include <vector>

namespace foldwise {

/// What one fold gave: a model and its scores for the test rows, or the reason why not.
template <class M>
struct FoldResult {
  std::optional<M> model{};
  Eigen::VectorXd scores{};
  std::string failure{};
};

namespace detail {

/// The training rows, then the test rows, as a metric that needs both takes them.
[[nodiscard]] inline Rows training_then_test(const Split& split, Index rows) {
  Rows both = split.training_rows(rows);
  both.insert(both.end(), split.test.begin(), split.test.end());
  return both;
}

inline void require_scores(Index count, Index rows) {
  if (count != rows)
    refuse("predict() gave ", counted(count, "score"), " for ", counted(rows, "row"), "; it must give one a row");
}

template <class M>
[[nodiscard]] Eigen::MatrixXd checked_survival(const M& model, const Predictors& x, const std::vector<double>& times) {
  Eigen::MatrixXd survival = model.survival(x, times);
  if (survival.rows() != x.rows() || survival.cols() != std::ssize(times))
    refuse("survival() gave a ", survival.rows(), " x ", survival.cols(), " matrix; it must be rows x times, ",
           x.rows(), " x ", times.size());
  return survival;
}

}  // namespace detail

/// One strategy's folds. It keeps the data, the splits, each fold's model and its held-out scores, and computes any
/// figure from those on demand.
template <class Data, class M>
class Validation {
 public:
  Validation(Data data, std::shared_ptr<const std::vector<Split>> splits, std::vector<FoldResult<M>> folds)
      : data_(std::move(data)), splits_(std::move(splits)), folds_(std::move(folds)) {
    counts_.folds = std::ssize(folds_);
    for (const FoldResult<M>& fold : folds_) {
      if (!fold.model && counts_.failed++ == 0) counts_.first_failure = fold.failure;
      if (fold.model && status_of(*fold.model) != FitStatus::converged) ++counts_.flagged;
    }
  }

  [[nodiscard]] const Data& data() const { return data_; }
  [[nodiscard]] const std::vector<Split>& splits() const { return *splits_; }
  /// In the order of the splits.
  [[nodiscard]] const std::vector<FoldResult<M>>& folds() const { return folds_; }
  [[nodiscard]] const FoldCounts& counts() const { return counts_; }

  /// The model of one fold. Throws an `Error` with the reason if that fold failed.
  [[nodiscard]] const M& model(std::size_t fold) const {
    detail::require_position("the fold", static_cast<Index>(fold), counts_.folds);
    const FoldResult<M>& result = folds_[fold];
    if (!result.model) throw Error(detail::concat("fold ", fold, " failed: ", result.failure));
    return *result.model;
  }

  /// One figure for each repeat, from all its held-out predictions together; then their mean.
  template <class Measure>
  [[nodiscard]] Figure pooled(const Measure& metric) const {
    std::map<int, Positions> by_repeat;
    for (const std::size_t s : fitted()) by_repeat[splits()[s].repeat].push_back(s);
    Figure result = blank(metric, "repeat");
    for (const auto& [repeat, positions] : by_repeat) result.parts.push_back(judge(metric, positions, Side::test));
    return with_caution(metric, std::move(result));
  }

  /// One figure for each fold; then their mean.
  template <class Measure>
  [[nodiscard]] Figure averaged(const Measure& metric) const {
    return with_caution(metric, by_fold(metric, "", [&](std::size_t s) { return judge(metric, {s}, Side::test); }));
  }

  /// Each fold's model on its own training rows; then their mean.
  template <class Measure>
    requires(Measure::needs != Needs::training_scores_too)
  [[nodiscard]] Figure apparent(const Measure& metric) const {
    return by_fold(metric, "apparent ", [&](std::size_t s) { return judge(metric, {s}, Side::train); });
  }

  /// Apparent against held-out, fold by fold. Positive means that the apparent figure is too good.
  template <class Measure>
    requires(Measure::needs != Needs::training_scores_too)
  [[nodiscard]] Figure optimism(const Measure& metric) const {
    Figure result = by_fold(metric, "optimism of ", [&](std::size_t s) -> Estimate {
      const Estimate train = judge(metric, {s}, Side::train);
      const Estimate test = judge(metric, {s}, Side::test);
      if (!train.has_value() || !test.has_value()) return test.has_value() ? train : test;
      return Measure::better == Better::higher ? train.value() - test.value() : test.value() - train.value();
    });
    result.better = Better::lower;
    return result;
  }

  [[nodiscard]] SelectionFrequency selection_frequency() const {
    static_assert(HasSelected<M>, "foldwise: for selection frequencies, give the model selected() const");
    const Schema& schema = data_.schema();
    Eigen::VectorXd count = Eigen::VectorXd::Zero(schema.term_count());
    for (const FoldResult<M>& fold : folds_) {
      if (!fold.model) continue;
      for (const std::string& name : fold.model->selected()) ++count[schema.find(name, "a model's selected()")];
    }
    return {schema, count / static_cast<double>(counts_.folds - counts_.failed), counts_};
  }

  friend std::ostream& operator<<(std::ostream& out, const Validation& validation) {
    const FoldCounts& counts = validation.counts_;
    out << detail::concat(counts.folds - counts.failed, " of ", detail::counted(counts.folds, "fold"), " fitted");
    if (!counts.remark().empty()) out << "; " << counts.remark();
    return out << ".\n";
  }

 private:
  using Positions = std::vector<std::size_t>;
  enum class Side : std::uint8_t { train, test };

  [[nodiscard]] Positions fitted() const {
    Positions result;
    for (std::size_t s = 0; s < folds_.size(); ++s)
      if (folds_[s].model) result.push_back(s);
    return result;
  }

  template <class Measure>
  [[nodiscard]] Figure blank(const Measure& metric, const char* part_name) const {
    return {name_of(metric, "figure"), Measure::better, part_name, {}, counts_};
  }

  template <class Measure>
  [[nodiscard]] Figure with_caution(const Measure& metric, Figure figure) const {
    if constexpr (JudgesSurvival<Measure, typename Data::Outcome>) {
      const std::vector<double> times = metric.times();
      if (!times.empty()) figure.caution = detail::event_rate_caution(data_.outcome(), splits(), times.back());
    }
    return figure;
  }

  template <class Measure, class Part>
  [[nodiscard]] Figure by_fold(const Measure& metric, const char* prefix, const Part& part) const {
    Figure result = blank(metric, "fold");
    result.name.insert(0, prefix);
    for (const std::size_t s : fitted()) result.parts.push_back(part(s));
    return result;
  }

  /// The metric on one side of these folds together. A prediction that cannot be made leaves it undefined.
  template <class Measure>
  [[nodiscard]] Estimate judge(const Measure& metric, const Positions& positions, Side side) const {
    Estimate result = missing;
    if constexpr (check_metric<Measure, typename Data::Outcome, M>()) {
      const auto failure = detail::failure_of([&] {
        if constexpr (Measure::needs == Needs::training_scores_too) {
          result = judge_with_training(metric, positions);
        } else {
          result = judge_predictions(metric, positions, side);
        }
      });
      if (failure) result = Estimate::undefined(*failure);
    }
    return result;
  }

  template <class Measure>
  [[nodiscard]] Estimate judge_predictions(const Measure& metric, const Positions& positions, Side side) const {
    using Prediction = std::conditional_t<Measure::needs == Needs::score, Eigen::VectorXd, Eigen::MatrixXd>;
    Rows all;
    std::vector<Prediction> pieces;
    for (const std::size_t s : positions) {
      const Rows rows = side == Side::test ? splits()[s].test : splits()[s].training_rows(data_.rows());
      all.insert(all.end(), rows.begin(), rows.end());
      if constexpr (Measure::needs == Needs::score) {
        pieces.push_back(side == Side::test ? folds_[s].scores : model(s).predict(data_.predictors().subset(rows)));
      } else {
        pieces.push_back(detail::checked_survival(model(s), data_.predictors().subset(rows), metric.times()));
      }
    }
    Prediction prediction(std::ssize(all), pieces.front().cols());
    Index first = 0;
    for (const Prediction& piece : pieces)
      prediction.middleRows(std::exchange(first, first + piece.rows()), piece.rows()) = piece;
    return metric(data_.outcome().subset(all), prediction);
  }

  /// Such a figure is per held-out row, so folds pool by their weights.
  template <class Measure>
  [[nodiscard]] Estimate judge_with_training(const Measure& metric, const Positions& positions) const {
    double sum = 0;
    double total = 0;
    for (const std::size_t s : positions) {
      const Rows both = detail::training_then_test(splits()[s], data_.rows());
      const Eigen::MatrixXd scores = model(s).predict(data_.predictors().subset(both));
      Estimate figure =
          metric(data_.outcome().subset(both), scores, std::ssize(both) - std::ssize(splits()[s].test)).front();
      if (!figure.has_value()) return figure;
      const double weight = detail::take(data_.weight(), splits()[s].test).sum();
      sum += weight * figure.value();
      total += weight;
    }
    return sum / total;
  }

  Data data_;
  std::shared_ptr<const std::vector<Split>> splits_;
  std::vector<FoldResult<M>> folds_;
  FoldCounts counts_;
};

}  // namespace foldwise
