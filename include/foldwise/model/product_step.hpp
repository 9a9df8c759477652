#pragma once

#include <algorithm>
#include <foldwise/model/step.hpp>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

namespace foldwise {

/// Some columns as they are, then products of pairs of them. Factors are centred, so that a product does not depend on
/// where a column has its zero. They are also clamped to their training range, or one outlying gene would make a
/// prediction explode.
struct ProductStep {
  static constexpr std::string_view kind = "products";

  struct Source {
    Index column = 0;
    double centre = 0, lowest = 0, highest = 0;
  };

  Schema schema = Schema();
  std::vector<Source> columns{};
  std::vector<std::pair<Index, Index>> pairs{};  ///< Positions in `columns`.
  Schema result = Schema();

  [[nodiscard]] const Schema& output() const { return result; }

  template <class = void>
  void map(MatrixView in, MatrixRef out) const {
    for (Index k = 0; const Source& source : columns) out.col(k++) = in.col(source.column);
    add_products(out);
  }

  /// It reads only its own columns, of what may be thousands.
  template <class = void>
  [[nodiscard]] Predictors apply(const Predictors& given) const {
    const Predictors x = conform(given, schema);
    Eigen::MatrixXd values = detail::large_matrix(x.rows(), result.columns());
    for (Index k = 0; const Source& source : columns) x.copy_column(source.column, values.col(k++).data());
    add_products(values);
    return x.with_values(std::move(values), result);
  }

  template <class = void>
  void find_out_of_range(const Predictors& x, std::vector<OutOfRange>& found) const {
    for (const Source& source : columns)
      if (source.lowest < source.highest)
        detail::find_out_of_range(x, source.column, source.lowest, source.highest, true, found);
  }

  template <class = void>
  void describe(Archive& archive) {
    archive.list("columns", columns, [&](Archive& each, Source& source) {
      each.column(schema, source.column);
      each.field("centre", source.centre);
      each.range(source.lowest, source.highest);
    });
    archive.list("pairs", pairs, [&](Archive& each, std::pair<Index, Index>& pair) {
      each.field("first", pair.first);
      each.field("second", pair.second);
      each.require(std::max(pair.first, pair.second) < std::ssize(columns), "a factor is not among the columns");
    });
    archive.gives(result, std::ssize(columns) + std::ssize(pairs));
  }

  template <class = void>
  void write(Recipe& recipe) const {
    for (const Source& source : columns)
      if (source.lowest < source.highest && recipe.needs(schema, source.column))
        recipe.line("In squares and products only, limit ", Recipe::column(schema, source.column), " to ",
                    Recipe::range(source.lowest, source.highest));
  }

 private:
  template <class = void>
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

}  // namespace foldwise
