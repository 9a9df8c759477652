#pragma once

#include <foldwise/core/detail/text_table.hpp>
#include <foldwise/core/fit_status.hpp>
#include <foldwise/model/detail/linear_scores.hpp>
#include <foldwise/model/frozen_model.hpp>
#include <foldwise/regression/outcome.hpp>
#include <ostream>
#include <string>
#include <utility>
#include <vector>

namespace foldwise {

/// intercept + x'coefficients: what every linear fitter gives.
class LinearModel {
 public:
  explicit LinearModel(LinearScore score) : score_(std::move(score)) {}

  [[nodiscard]] Eigen::VectorXd predict(const Predictors& x) const { return score_.predict(x); }
  /// One for each column of the schema, on the scale of the data.
  [[nodiscard]] Eigen::VectorXd coefficients() const { return score_.coefficients(); }
  [[nodiscard]] double intercept() const { return score_.intercept(); }
  [[nodiscard]] std::vector<std::string> selected() const { return score_.selected(); }
  [[nodiscard]] const Schema& schema() const { return score_.schema; }
  template <class = void>
  [[nodiscard]] FrozenModel freeze() const {
    return {.score = score_, .family = std::string(RegressionOutcome::name)};
  }

  friend std::ostream& operator<<(std::ostream& out, const LinearModel& model) {
    const LinearScore& score = model.score_;
    detail::TextTable table({"term", "coefficient"});
    table.add({"(intercept)", detail::significant(score.intercept(), 6)});
    for (Index k = 0; k < score.slope.size(); ++k)
      table.add({score.schema.column_name(detail::at(score.columns, k)), detail::significant(score.slope[k], 6)});
    out << table;
    if (score.columns.empty())
      out << "Nothing predicts: the model is "
          << (score.has_offset ? "the offset plus a constant.\n" : "the training mean.\n");
    return out;
  }

 private:
  LinearScore score_;
};

/// Linear models along a grid.
class LinearPath {
 public:
  LinearPath(detail::LinearScores scores, Eigen::VectorXd grid) : scores_(std::move(scores)), grid_(std::move(grid)) {}

  [[nodiscard]] Index size() const { return grid_.size(); }
  [[nodiscard]] const Eigen::VectorXd& grid() const { return grid_; }
  [[nodiscard]] LinearModel at(Index k) const { return LinearModel(scores_.at(k)); }
  /// rows x grid
  template <class = void>
  [[nodiscard]] Eigen::MatrixXd predict(const Predictors& x) const {
    return scores_.predict(x);
  }

  friend std::ostream& operator<<(std::ostream& out, const LinearPath& path) {
    detail::TextTable table({"position", "grid", "non-zero"}, 0);
    for (Index k = 0; k < path.size(); ++k)
      table.add(
          {detail::concat(k), detail::significant(path.grid_[k]), detail::concat(path.scores_.at(k).columns.size())});
    return out << table;
  }

 private:
  detail::LinearScores scores_;
  Eigen::VectorXd grid_;
};

}  // namespace foldwise
