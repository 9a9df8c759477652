#pragma once

#include <cstddef>
#include <foldwise/core/concepts.hpp>
#include <foldwise/resample/bootstrap.hpp>
#include <foldwise/validate/predictions.hpp>
#include <utility>
#include <vector>

namespace foldwise::detail {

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
      its = [metric, &models, r](const Outcome& drawn, const Positions& positions) {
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
      const Positions positions = repeated(take(times, predicted));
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

}  // namespace foldwise::detail
