// The fitted transforms: frozen maps from predictors to predictors.
#pragma once

#include <algorithm>
#include <cmath>
#include <foldwise/core/conform.hpp>
#include <foldwise/core/predictors.hpp>
#include <foldwise/core/schema.hpp>
#include <foldwise/core/types.hpp>
#include <foldwise/model/power_step.hpp>
#include <foldwise/model/regression_fill_step.hpp>
#include <utility>
#include <variant>
#include <vector>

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
  bool by_outcome = false;  ///< Whether the terms were chosen by looking at the training outcomes.

  [[nodiscard]] Predictors apply(const Predictors& x) const { return conform(x, schema); }
};

/// Some columns as they are, then products of pairs of them. Factors are centred, so that a product does not depend on
/// where a column has its zero. They are also clamped to their training range, or one outlying gene would make a
/// prediction explode.
struct ProductStep {
  struct Source {
    Index column;
    double centre = 0, lowest = 0, highest = 0;
  };

  Schema schema = Schema();
  std::vector<Source> columns{};
  std::vector<std::pair<Index, Index>> pairs{};  ///< Positions in `columns`.
  Schema result = Schema();

  [[nodiscard]] Predictors apply(const Predictors& given) const {
    const Predictors x = conform(given, schema);
    Eigen::MatrixXd values(x.rows(), result.columns());
    Index next = 0;
    for (const Source& source : columns) x.copy_column(source.column, values.col(next++).data());
    Eigen::ArrayXXd factors(x.rows(), next);
    for (Index k = 0; k < factors.cols(); ++k) {
      const Source& source = detail::at(columns, k);
      for (Index i = 0; i < x.rows(); ++i)
        factors(i, k) = std::clamp(values(i, k), source.lowest, source.highest) - source.centre;
    }
    for (const auto& [a, b] : pairs) values.col(next++) = factors.col(a) * factors.col(b);
    return x.with_values(std::move(values), result);
  }
};

/// Turns numeric terms into two categories, under their own names. A missing value stays missing.
struct CutStep {
  struct Cut {
    Index column;
    double above;
  };

  Schema schema = Schema();
  std::vector<Cut> cuts{};
  Schema result = Schema();

  [[nodiscard]] Predictors apply(const Predictors& given) const {
    const Predictors x = conform(given, schema);
    Eigen::MatrixXd values = x.matrix();
    for (const auto& [column, above] : cuts)
      for (double& value : values.col(column))
        if (!std::isnan(value)) value = value > above ? 1 : 0;
    return x.with_values(std::move(values), result);
  }
};

using Step = std::variant<FillStep, KeepStep, ProductStep, CutStep, PowerStep, RegressionFillStep>;

}  // namespace foldwise
