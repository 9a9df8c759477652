#pragma once

#include <algorithm>
#include <cmath>
#include <foldwise/model/step_parts.hpp>
#include <string>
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
  Schema schema = Schema();
  std::vector<Curve> curves{};  ///< By increasing column.
  Schema result = Schema();

  [[nodiscard]] const Schema& output() const { return result; }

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

  [[nodiscard]] Predictors apply(const Predictors& x) const {
    return curves.empty() ? conform(x, schema) : detail::mapped(*this, x);
  }

  void find_out_of_range(const Predictors& x, std::vector<OutOfRange>& found) const {
    for (const Curve& curve : curves)
      detail::find_out_of_range(x, curve.column, curve.lowest, curve.highest, true, found);
  }
};

}  // namespace foldwise
