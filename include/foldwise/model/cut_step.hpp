#pragma once

#include <cmath>
#include <foldwise/model/step.hpp>
#include <string>
#include <string_view>
#include <vector>

namespace foldwise {

/// Turns numeric terms into two categories, under their own names. A missing value stays missing.
struct CutStep {
  static constexpr std::string_view kind = "dichotomise";

  struct Cut {
    Index column = 0;
    double above = 0;
    double lowest = 0, highest = 0;  ///< In training.
  };

  Schema schema = Schema();
  std::vector<Cut> cuts{};
  Schema result = Schema();

  [[nodiscard]] const Schema& output() const { return result; }

  template <class = void>
  void map(MatrixView in, MatrixRef out) const {
    out = in;
    for (const Cut& cut : cuts)
      for (double& value : out.col(cut.column))
        if (!std::isnan(value)) value = value > cut.above ? 1 : 0;
  }

  template <class = void>
  [[nodiscard]] Predictors apply(const Predictors& x) const {
    return apply_step(*this, x);
  }

  template <class = void>
  void find_out_of_range(const Predictors& x, std::vector<OutOfRange>& found) const {
    for (const Cut& cut : cuts) detail::find_out_of_range(x, cut.column, cut.lowest, cut.highest, false, found);
  }

  template <class = void>
  void describe(Archive& archive) {
    archive.list("cuts", cuts, [&](Archive& each, Cut& cut) {
      each.column(schema, cut.column);
      each.field("above", cut.above);
      each.range(cut.lowest, cut.highest);
    });
    archive.gives(result, schema.columns());
  }

  template <class = void>
  void write(Recipe& recipe) const {
    for (const Cut& cut : cuts)
      if (recipe.needs(schema, cut.column))
        recipe.line("Class ", Recipe::column(schema, cut.column), " as over ", cut.above, ", or at most ", cut.above);
  }
};

}  // namespace foldwise
