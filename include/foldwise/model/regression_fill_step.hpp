#pragma once

#include <algorithm>
#include <cmath>
#include <foldwise/model/step_parts.hpp>
#include <set>
#include <string>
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

  [[nodiscard]] const Schema& output() const { return schema; }

  /// A row's missing values depend on each other, so their equations are solved together, by Gauss-Seidel sweeps.
  void map(MatrixView in, MatrixRef out) const {
    for (Index i = 0; i < in.rows(); ++i) {
      for (Index j = 0; j < in.cols(); ++j) out(i, j) = std::isnan(in(i, j)) ? detail::at(equations, j).mean : in(i, j);
      bool moving = true;
      for (int sweep = 0; moving && sweep < 200; ++sweep) {
        moving = false;
        for (Index j = 0; j < in.cols(); ++j) {
          if (!std::isnan(in(i, j))) continue;
          const Equation& its = detail::at(equations, j);
          double value = its.mean;
          for (Index k = 0; const Index other : its.from)
            value += its.slope[k++] * (out(i, other) - detail::at(equations, other).mean);
          value = std::clamp(value, its.lowest, its.highest);
          moving = moving || std::abs(value - out(i, j)) > 1e-10 * (its.highest - its.lowest);
          out(i, j) = value;
        }
      }
    }
  }

  [[nodiscard]] Predictors apply(const Predictors& given) const {
    const Predictors x = conform(given, schema);
    return x.incomplete_columns().empty() ? x : detail::mapped(*this, x);
  }

  /// Adds the terms from which the `needed` ones would be filled, directly or not.
  void add_needs(std::set<std::string>& needed) const {
    for (std::size_t before = 0; before != needed.size();) {
      before = needed.size();
      for (Index j = 0; j < schema.columns(); ++j)
        if (needed.contains(schema.sources_of({j}).front()))
          for (const std::string& name : schema.sources_of(detail::at(equations, j).from)) needed.insert(name);
    }
  }
};

}  // namespace foldwise
