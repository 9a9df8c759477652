// The fitted transforms: frozen maps from predictors to predictors.
#pragma once

#include <cmath>
#include <foldwise/core/conform.hpp>
#include <foldwise/core/predictors.hpp>
#include <foldwise/core/schema.hpp>
#include <foldwise/core/types.hpp>
#include <utility>
#include <variant>

namespace foldwise {

/// Puts a fixed value wherever one is missing.
struct FillStep {
  Schema schema = Schema();
  Eigen::VectorXd fill{};  ///< One for each column.

  [[nodiscard]] Predictors apply(const Predictors& given) const {
    Predictors x = conform(given, schema);
    const Rows incomplete = x.incomplete_columns();
    if (incomplete.empty()) return x;
    Eigen::MatrixXd values = x.matrix();
    for (const Index j : incomplete)
      for (double& value : values.col(j)) value = std::isnan(value) ? fill[j] : value;
    return x.with_values(std::move(values), schema);
  }
};

/// Keeps the terms of a schema and no others.
struct KeepStep {
  Schema schema = Schema();

  [[nodiscard]] Predictors apply(const Predictors& x) const { return conform(x, schema); }
};

using Step = std::variant<FillStep, KeepStep>;

}  // namespace foldwise
