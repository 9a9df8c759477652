// The fitted transforms: frozen maps from predictors to predictors.
#pragma once

#include <algorithm>
#include <cmath>
#include <foldwise/model/power_step.hpp>
#include <foldwise/model/regression_fill_step.hpp>
#include <foldwise/model/step_parts.hpp>
#include <foldwise/qpcr/cq_step.hpp>
#include <utility>
#include <variant>
#include <vector>

namespace foldwise {

/// Puts a fixed value wherever one is missing.
struct FillStep {
  Schema schema = Schema();
  Eigen::VectorXd fill{};  ///< One for each column.

  [[nodiscard]] const Schema& output() const { return schema; }

  void map(MatrixView in, MatrixRef out) const {
    for (Index j = 0; j < in.cols(); ++j)
      for (Index i = 0; i < in.rows(); ++i) out(i, j) = std::isnan(in(i, j)) ? fill[j] : in(i, j);
  }

  [[nodiscard]] Predictors apply(const Predictors& given) const {
    const Predictors x = conform(given, schema);
    return x.incomplete_columns().empty() ? x : detail::mapped(*this, x);
  }
};

/// Keeps the terms of a schema and no others.
struct KeepStep {
  Schema schema = Schema();
  bool by_outcome = false;  ///< Whether the terms were chosen by looking at the training outcomes.

  [[nodiscard]] const Schema& output() const { return schema; }
  static void map(MatrixView in, MatrixRef out) { out = in; }
  [[nodiscard]] Predictors apply(const Predictors& x) const { return conform(x, schema); }
};

/// Some columns as they are, then products of pairs of them. Factors are centred, so that a product does not depend on
/// where a column has its zero. They are also clamped to their training range, or one outlying gene would make a
/// prediction explode.
struct ProductStep {
  struct Source {
    Index column = 0;
    double centre = 0, lowest = 0, highest = 0;
  };

  Schema schema = Schema();
  std::vector<Source> columns{};
  std::vector<std::pair<Index, Index>> pairs{};  ///< Positions in `columns`.
  Schema result = Schema();

  [[nodiscard]] const Schema& output() const { return result; }

  void map(MatrixView in, MatrixRef out) const {
    for (Index k = 0; const Source& source : columns) out.col(k++) = in.col(source.column);
    add_products(out);
  }

  /// It reads only its own columns, of what may be thousands.
  [[nodiscard]] Predictors apply(const Predictors& given) const {
    const Predictors x = conform(given, schema);
    Eigen::MatrixXd values = detail::large_matrix(x.rows(), result.columns());
    for (Index k = 0; const Source& source : columns) x.copy_column(source.column, values.col(k++).data());
    add_products(values);
    return x.with_values(std::move(values), result);
  }

  void find_out_of_range(const Predictors& x, std::vector<OutOfRange>& found) const {
    for (const Source& source : columns)
      if (source.lowest < source.highest)
        detail::find_out_of_range(x, source.column, source.lowest, source.highest, true, found);
  }

 private:
  void add_products(MatrixRef out) const {
    for (Index next = std::ssize(columns); const auto& [a, b] : pairs) {
      const Source first = detail::at(columns, a);
      const Source second = detail::at(columns, b);
      for (Index i = 0; i < out.rows(); ++i)
        out(i, next) = (std::clamp(out(i, a), first.lowest, first.highest) - first.centre) *
                       (std::clamp(out(i, b), second.lowest, second.highest) - second.centre);
      ++next;
    }
  }
};

/// Turns numeric terms into two categories, under their own names. A missing value stays missing.
struct CutStep {
  struct Cut {
    Index column = 0;
    double above = 0;
    double lowest = 0, highest = 0;  ///< In training.
  };

  Schema schema = Schema();
  std::vector<Cut> cuts{};
  Schema result = Schema();

  [[nodiscard]] const Schema& output() const { return result; }

  void map(MatrixView in, MatrixRef out) const {
    out = in;
    for (const Cut& cut : cuts)
      for (double& value : out.col(cut.column))
        if (!std::isnan(value)) value = value > cut.above ? 1 : 0;
  }

  [[nodiscard]] Predictors apply(const Predictors& x) const { return detail::mapped(*this, x); }

  void find_out_of_range(const Predictors& x, std::vector<OutOfRange>& found) const {
    for (const Cut& cut : cuts) detail::find_out_of_range(x, cut.column, cut.lowest, cut.highest, false, found);
  }
};

using Step = std::variant<FillStep, KeepStep, ProductStep, CutStep, PowerStep, RegressionFillStep, CqStep>;

namespace detail {

[[nodiscard]] inline const Schema& input_of(const Step& step) {
  return std::visit([](const auto& each) -> const Schema& { return each.schema; }, step);
}

[[nodiscard]] inline const Schema& output_of(const Step& step) {
  return std::visit([](const auto& each) -> const Schema& { return each.output(); }, step);
}

}  // namespace detail

}  // namespace foldwise
