#pragma once

#include <algorithm>
#include <cmath>
#include <foldwise/model/step.hpp>
#include <string>
#include <string_view>
#include <vector>

namespace foldwise {

/// Puts a fixed value wherever one is missing.
struct FillStep {
  static constexpr std::string_view kind = "fill";

  Schema schema = Schema();
  Eigen::VectorXd fill{};  ///< One for each column.

  [[nodiscard]] const Schema& output() const { return schema; }

  template <class = void>
  void map(MatrixView in, MatrixRef out) const {
    for (Index j = 0; j < in.cols(); ++j)
      for (Index i = 0; i < in.rows(); ++i) out(i, j) = std::isnan(in(i, j)) ? fill[j] : in(i, j);
  }

  template <class = void>
  [[nodiscard]] Predictors apply(const Predictors& given) const {
    const Predictors x = conform(given, schema);
    return x.incomplete_columns().empty() ? x : apply_step(*this, x);
  }

  template <class = void>
  void describe(Archive& archive) {
    fill.conservativeResize(schema.columns());
    archive.each_column("values", schema, [&](Archive& each, Index j) { each.field("value", fill[j]); });
  }

  template <class = void>
  void write(Recipe& recipe) const {
    std::vector<std::string> fills;
    for (Index t = 0; t < schema.term_count(); ++t) {
      const Term& term = schema.term(t);
      const auto its = fill.segment(schema.first_column(t), term.width());
      if (!recipe.needs(schema, schema.first_column(t))) continue;
      const Index level = its.isZero(0) ? 0 : std::max_element(its.begin(), its.end()) - its.begin() + 1;
      fills.push_back(term.name + " = " +
                      (term.categorical() ? detail::at(term.levels, level) : Recipe::number(its[0])));
    }
    if (!fills.empty()) recipe.line("Where a value is missing, take: ", detail::listed(fills, fills.size()));
  }
};

}  // namespace foldwise
