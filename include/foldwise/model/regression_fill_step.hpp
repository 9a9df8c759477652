#pragma once

#include <algorithm>
#include <cmath>
#include <foldwise/core/conform.hpp>
#include <utility>
#include <vector>

namespace foldwise {

/// Fills each missing value with its mean given the row's other values, from frozen regressions that use no outcome. A
/// missing category becomes its levels' shares.
struct RegressionFillStep {
  /// x = mean + sum_k slope_k (x[from_k] - its mean), within the training range.
  struct Equation {
    double mean = 0, lowest = 0, highest = 0;
    Rows from{};
    Eigen::VectorXd slope{};
  };

  Schema schema = Schema();
  std::vector<Equation> equations{};  ///< One for each column.

  [[nodiscard]] Predictors apply(const Predictors& given) const {
    Predictors x = conform(given, schema);
    if (x.incomplete_columns().empty()) return x;
    Eigen::MatrixXd values = x.matrix();
    for (Index i = 0; i < values.rows(); ++i) values.row(i) = filled(values.row(i).transpose()).transpose();
    return x.with_values(std::move(values), schema);
  }

 private:
  /// A row's missing values depend on each other, so their equations are solved together, by Gauss-Seidel sweeps.
  [[nodiscard]] Eigen::VectorXd filled(Eigen::VectorXd row) const {
    Rows gaps;
    for (Index j = 0; j < row.size(); ++j) {
      if (!std::isnan(row[j])) continue;
      gaps.push_back(j);
      row[j] = detail::at(equations, j).mean;
    }
    bool moving = true;
    for (int sweep = 0; moving && sweep < 200; ++sweep) {
      moving = false;
      for (const Index j : gaps) {
        const Equation& its = detail::at(equations, j);
        double value = its.mean;
        for (Index k = 0; const Index other : its.from)
          value += its.slope[k++] * (row[other] - detail::at(equations, other).mean);
        value = std::clamp(value, its.lowest, its.highest);
        moving = moving || std::abs(value - row[j]) > 1e-10 * (its.highest - its.lowest);
        row[j] = value;
      }
    }
    return row;
  }
};

}  // namespace foldwise
