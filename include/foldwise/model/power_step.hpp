#pragma once

#include <algorithm>
#include <cmath>
#include <foldwise/model/step.hpp>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

namespace foldwise {

/// A fractional polynomial of one column, in u = (x + shift) / scale. The power 0 means log u, and a repeated power p
/// gives u^p and u^p log u. New values are clamped to the training range: below it u could be negative, and on either
/// side a power could explode.
struct Curve {
  Index column = 0;
  std::vector<double> powers{};
  double shift = 0;
  double scale = 1;
  double lowest = 0;
  double highest = 0;

  /// Writes one value for each power, `step` apart. A missing value stays missing.
  void write(double x, double* out, Index step) const {
    const double u = (std::clamp(x, lowest, highest) + shift) / scale;
    for (Index k = 0; k < std::ssize(powers); ++k) {
      const double p = detail::at(powers, k);
      if (k > 0 && p == detail::at(powers, k - 1)) {
        out[k * step] = out[(k - 1) * step] * std::log(u);
      } else {
        out[k * step] = p == 0 ? std::log(u) : std::pow(u, p);
      }
    }
  }

  /// Such as "((age + 1)/10)^-2", for a column called `name`.
  [[nodiscard]] std::string column_name(const std::string& name, Index k) const {
    std::string u = shift == 0 ? name : detail::concat(name, " + ", shift);
    if (scale != 1) u = detail::concat(shift == 0 ? u : '(' + u + ')', '/', scale);
    const double p = detail::at(powers, k);
    if (k > 0 && p == detail::at(powers, k - 1)) return detail::concat(column_name(name, k - 1), "*log(", u, ')');
    if (p == 0) return "log(" + u + ')';
    return detail::concat(u == name ? u : '(' + u + ')', '^', p);
  }
};

/// Replaces each curved column, where it stands, by its powers.
struct PowerStep {
  static constexpr std::string_view kind = "powers";

  Schema schema = Schema();
  std::vector<Curve> curves{};  ///< By increasing column.
  Schema result = Schema();

  [[nodiscard]] const Schema& output() const { return result; }

  template <class = void>
  void map(MatrixView in, MatrixRef out) const {
    auto curve = curves.begin();
    for (Index j = 0, next = 0; j < in.cols(); ++j) {
      if (curve == curves.end() || curve->column != j) {
        out.col(next++) = in.col(j);
        continue;
      }
      for (Index i = 0; i < in.rows(); ++i) curve->write(in(i, j), &out(i, next), out.outerStride());
      next += std::ssize((curve++)->powers);
    }
  }

  template <class = void>
  [[nodiscard]] Predictors apply(const Predictors& x) const {
    return curves.empty() ? conform(x, schema) : apply_step(*this, x);
  }

  template <class = void>
  void find_out_of_range(const Predictors& x, std::vector<OutOfRange>& found) const {
    for (const Curve& curve : curves)
      detail::find_out_of_range(x, curve.column, curve.lowest, curve.highest, true, found);
  }

  template <class = void>
  void describe(Archive& archive) {
    Index columns = schema.columns();
    Index last = -1;
    archive.list("curves", curves, [&](Archive& each, Curve& curve) {
      each.column(schema, curve.column);
      each.require(curve.column > std::exchange(last, curve.column), "the curves are out of order");
      each.field("powers", curve.powers);
      each.field("shift", curve.shift);
      each.field("scale", curve.scale);
      each.range(curve.lowest, curve.highest);
      const auto usual = [](double power) { return std::abs(power) <= 3; };
      each.require(!curve.powers.empty() && curve.powers.size() <= 2 &&
                       std::all_of(curve.powers.begin(), curve.powers.end(), usual),
                   "a curve takes one or two powers, from -3 to 3");
      each.require(curve.scale > 0 && curve.lowest + curve.shift > 0,
                   "the scale and the shifted values must be positive");
      columns += std::ssize(curve.powers) - 1;
    });
    archive.gives(result, columns);
  }

  template <class = void>
  void write(Recipe& recipe) const {
    for (const Curve& curve : curves)
      if (recipe.needs(schema, curve.column))
        recipe.line("Limit ", Recipe::column(schema, curve.column), " to ", Recipe::range(curve.lowest, curve.highest),
                    "; log is the natural one");
  }
};

}  // namespace foldwise
