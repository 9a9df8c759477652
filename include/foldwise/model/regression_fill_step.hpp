#pragma once

#include <algorithm>
#include <cmath>
#include <foldwise/model/step.hpp>
#include <set>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

namespace foldwise {

/// Fills each missing value with its mean given the row's other values, from frozen regressions that use no outcome. A
/// missing category becomes its levels' shares.
struct RegressionFillStep {
  static constexpr std::string_view kind = "regression_fill";

  /// x = mean + sum_k slope_k (x[from_k] - its mean), within the training range.
  struct Equation {
    double mean = 0, lowest = 0, highest = 0;
    Positions from{};
    Eigen::VectorXd slope{};
  };

  Schema schema = Schema();
  std::vector<Equation> equations{};  ///< One for each column.

  [[nodiscard]] const Schema& output() const { return schema; }

  /// A row's missing values depend on each other, so their equations are solved together, by Gauss-Seidel sweeps.
  template <class = void>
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

  template <class = void>
  [[nodiscard]] Predictors apply(const Predictors& given) const {
    const Predictors x = conform(given, schema);
    return x.incomplete_columns().empty() ? x : apply_step(*this, x);
  }

  /// Adds the terms from which the `needed` ones would be filled, directly or not.
  template <class = void>
  void add_needs(std::set<std::string>& needed) const {
    for (std::size_t before = 0; before != needed.size();) {
      before = needed.size();
      for (Index j = 0; j < schema.columns(); ++j)
        if (needed.contains(schema.sources_of({j}).front()))
          for (const std::string& name : schema.sources_of(detail::at(equations, j).from)) needed.insert(name);
    }
  }

  template <class = void>
  void describe(Archive& archive) {
    equations.resize(static_cast<std::size_t>(schema.columns()));
    archive.each_column("equations", schema, [&](Archive& each, Index j) {
      Equation& equation = detail::at(equations, j);
      each.field("mean", equation.mean);
      each.range(equation.lowest, equation.highest);
      Index k = 0;
      each.list("from", equation.from, [&](Archive& other, Index& column) {
        other.column(schema, column);
        if (other.reading()) equation.slope.conservativeResize(k + 1);
        other.field("slope", equation.slope[k++]);
      });
    });
  }

  template <class = void>
  void write(Recipe& recipe) const {
    recipe.line("Where values are missing, start each at its mean and repeat these until they settle:");
    for (Index j = 0; const Equation& its : equations) {
      if (!recipe.needs(schema, j++)) continue;
      std::string sum = Recipe::number(its.mean);
      for (Index k = 0; const Index other : its.from)
        sum += detail::concat(Recipe::addend(its.slope[k++]), " * (", Recipe::column(schema, other),
                              Recipe::addend(-detail::at(equations, other).mean), ')');
      recipe.line("  ", Recipe::column(schema, j - 1), " = ", sum, ", limited to ",
                  Recipe::range(its.lowest, its.highest));
    }
  }
};

}  // namespace foldwise
