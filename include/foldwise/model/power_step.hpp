#pragma once

#include <algorithm>
#include <cmath>
#include <foldwise/core/conform.hpp>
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

  /// One column for each power. A missing value stays missing.
  [[nodiscard]] Eigen::MatrixXd basis(VectorView x) const {
    Eigen::MatrixXd result(x.size(), std::ssize(powers));
    for (Index i = 0; i < x.size(); ++i) {
      const double u = (std::clamp(x[i], lowest, highest) + shift) / scale;
      for (Index k = 0; k < result.cols(); ++k) {
        const double p = detail::at(powers, k);
        if (k > 0 && p == detail::at(powers, k - 1)) {
          result(i, k) = result(i, k - 1) * std::log(u);
        } else {
          result(i, k) = p == 0 ? std::log(u) : std::pow(u, p);
        }
      }
    }
    return result;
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

/// A value that lay outside the training range of a curved term.
struct Clamped {
  Index row;
  std::string term;
  double value, used;
};

/// Replaces each curved column, where it stands, by its powers.
struct PowerStep {
  Schema schema = Schema();
  std::vector<Curve> curves{};  ///< By increasing column.
  Schema result = Schema();

  [[nodiscard]] Predictors apply(const Predictors& given) const {
    Predictors x = conform(given, schema);
    if (curves.empty()) return x;
    Eigen::MatrixXd values(x.rows(), result.columns());
    auto curve = curves.begin();
    for (Index j = 0, next = 0; j < x.columns(); ++j) {
      if (curve == curves.end() || curve->column != j) {
        x.copy_column(j, values.col(next++).data());
        continue;
      }
      values.middleCols(next, std::ssize(curve->powers)) = curve->basis(x.column(j));
      next += std::ssize((curve++)->powers);
    }
    return x.with_values(std::move(values), result);
  }

  [[nodiscard]] std::vector<Clamped> clamped(const Predictors& given) const {
    const Predictors x = conform(given, schema);
    std::vector<Clamped> found;
    for (const Curve& curve : curves) {
      const Eigen::VectorXd values = x.column(curve.column);
      for (Index i = 0; i < values.size(); ++i)
        if (values[i] < curve.lowest || values[i] > curve.highest)
          found.push_back(
              {i, schema.column_name(curve.column), values[i], std::clamp(values[i], curve.lowest, curve.highest)});
    }
    return found;
  }
};

}  // namespace foldwise
