#pragma once

#include <concepts>
#include <foldwise/core/text_table.hpp>
#include <foldwise/metric/concordance.hpp>
#include <foldwise/metric/squared_error.hpp>
#include <foldwise/validate/intervals.hpp>
#include <optional>
#include <ostream>
#include <set>
#include <string>
#include <utility>
#include <vector>

namespace foldwise {

/// A figure in each batch or site.
struct GroupFigures {
  struct Row {
    std::string label;
    Index rows;
    std::optional<Index> events;
    Estimate figure;
  };

  std::string name;
  std::vector<Row> groups;

  friend std::ostream& operator<<(std::ostream& out, const GroupFigures& result) {
    detail::TextTable table(
        {"group", "rows", !result.groups.empty() && result.groups.front().events ? "events" : "", result.name});
    for (const auto& [label, rows, events, figure] : result.groups)
      table.add({label, detail::concat(rows), events ? detail::concat(*events) : "", detail::cell_of(figure)},
                figure.reason());
    return out << table;
  }
};

/// A fitted model on a test set that had no part in making it. Columns and categories are matched by name.
template <class Data, class M>
class ExternalValidation {
 public:
  static constexpr bool shares_training = false;

  ExternalValidation(M model, Data test) : model_(std::move(model)), data_(std::move(test)) {
    if (!usable(status_of(model_)))
      throw Error(detail::concat("the model cannot be validated: ", describe(status_of(model_))));
    try {
      scores_ = detail::checked_scores(model_, data_.predictors());
    } catch (const InputError& error) {
      detail::refuse("in the test set: ", error.reason());
    }
  }

  [[nodiscard]] const M& model() const { return model_; }
  [[nodiscard]] const Data& data() const { return data_; }

  [[nodiscard]] std::vector<Predictions> scores() const { return {{detail::sequence(data_.rows()), scores_}}; }

  [[nodiscard]] std::vector<Predictions> survival(const std::vector<double>& times) const {
    return {{detail::sequence(data_.rows()), detail::checked_survival(model_, data_.predictors(), times)}};
  }

  template <detail::JudgesRows Measure>
  [[nodiscard]] Estimate figure(const Measure& metric) const {
    static_assert(check_metric<Measure, typename Data::Outcome, M>());
    return detail::or_undefined(
        [&] { return detail::judge(metric, data_.outcome(), detail::predictions_for(metric, *this).front().values); });
  }

  template <detail::JudgesRows Measure>
  [[nodiscard]] ConfidenceInterval interval(const Measure& metric, const IntervalOptions& options = {}) const {
    return detail::interval_of(*this, metric, options);
  }

  template <detail::JudgesRows Measure>
  [[nodiscard]] GroupFigures by_batch(const Measure& metric) const {
    if (data_.batch().empty()) detail::refuse("by_batch: the test set has no batches; name its batch column");
    return by_group(data_.batch(), metric);
  }

  /// `labels` has one for each row, such as its site.
  template <detail::JudgesRows Measure>
  [[nodiscard]] GroupFigures by_group(const Groups& labels, const Measure& given) const {
    detail::require_length("by_group: the labels", labels.size(), data_.rows());
    const Measure metric = detail::for_parts_of(data_.outcome(), given);
    GroupFigures result{name_of(metric, "figure"), {}};
    for (const Rows& rows : labels.members()) {
      if (rows.empty()) continue;
      const Data part = data_.subset(rows);
      std::optional<Index> events;
      if constexpr (std::same_as<Data, SurvivalData>) events = part.outcome().event_count();
      result.groups.push_back({labels.label(rows.front()), part.rows(), events, detail::or_undefined([&] {
                                 return detail::judge(metric, part.outcome(),
                                                      detail::prediction_for(metric, model_, part.predictors()));
                               })});
    }
    return result;
  }

  /// With C, or with the squared error and R2.
  friend std::ostream& operator<<(std::ostream& out, const ExternalValidation& result) {
    out << "Test set: " << result.data_;
    if constexpr (std::same_as<Data, SurvivalData>) {
      return out << result.interval(HarrellC{});
    } else {
      return out << result.interval(MeanSquaredError{}) << result.interval(RSquared{});
    }
  }

 private:
  M model_;
  Data data_;
  Eigen::VectorXd scores_;
};

template <Model M, class Data>
[[nodiscard]] ExternalValidation<Data, M> validate_externally(M model, const Data& test) {
  return {std::move(model), test};
}

/// Fits the strategy to all the training rows first. A subject in both sets is refused.
template <class S, class Data>
[[nodiscard]] auto validate_externally(const S& strategy, const Data& train, const Data& test) {
  std::set<std::string> trained_on;
  for (Index i = 0; i < train.subject().size(); ++i) trained_on.insert(train.subject().label(i));
  for (Index i = 0; i < test.subject().size(); ++i)
    if (trained_on.contains(test.subject().label(i)))
      detail::refuse("the subject ", detail::quote(test.subject().label(i)),
                     " is in both the training and the test set, which would flatter the model; ",
                     "leave it out of one, or rename it if they are two people");
  if constexpr (check_model_strategy<S, Data>()) return validate_externally(strategy.fit(train), test);
}

}  // namespace foldwise
