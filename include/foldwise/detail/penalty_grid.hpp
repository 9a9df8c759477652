#pragma once

#include <algorithm>
#include <cmath>
#include <foldwise/core/detail/reductions.hpp>
#include <foldwise/core/error.hpp>
#include <foldwise/core/types.hpp>
#include <foldwise/data/schema.hpp>
#include <foldwise/detail/standardizer.hpp>
#include <map>
#include <string>
#include <vector>

namespace foldwise::detail {

/// A penalty weight for each column: 0 for the terms to `keep`, 1 unless `term_weights` says otherwise.
template <class = void>
[[nodiscard]] Eigen::VectorXd column_weights(const Schema& schema, const std::vector<std::string>& keep,
                                             const std::map<std::string, double>& term_weights,
                                             const std::string& fitter) {
  Eigen::VectorXd weights = Eigen::VectorXd::Ones(schema.columns());
  const auto set = [&](const std::string& name, double weight, const char* option) {
    const Index term = schema.find(name, concat(fitter, ": ", option));
    weights.segment(schema.first_column(term), schema.term(term).width()).setConstant(weight);
  };
  for (const auto& [name, weight] : term_weights) {
    if (!(weight == 0 || (weight >= 1e-50 && weight <= 1e50) || weight == infinity))
      refuse_value(concat(fitter, ": the weight of ", quote(name)), weight,
                   "be 0, positive (1e-50 to 1e50) or infinite");
    set(name, weight, "term_weights");
  }
  for (const std::string& name : keep) set(name, 0, "keep");
  return weights;
}

[[nodiscard]] inline Positions unpenalized_columns(VectorView weights) {
  Positions columns;
  for (Index j = 0; j < weights.size(); ++j)
    if (weights[j] == 0) columns.push_back(j);
  return columns;
}

/// The largest useful penalty, given the `residual` of the fit to the unpenalized columns. With a lasso part it is the
/// least that keeps every penalized coefficient at 0. Ridge never reaches 0, so it starts where the penalty dwarfs the
/// data: the degrees of freedom, at most about sum_j curvature / (lambda w_j), are then a tenth.
[[nodiscard]] inline double largest_penalty(Standardizer& source, const Eigen::VectorXd& residual, VectorView weights,
                                            double alpha, double curvature) {
  Eigen::VectorXd z(source.rows());
  double steepest = 0;
  double flexibility = 0;
  for (Index j = 0; j < weights.size(); ++j) {
    if (weights[j] == 0 || weights[j] == infinity) continue;
    flexibility += curvature / weights[j];
    if (alpha == 0) continue;
    source.load(j, z);
    const double slope = std::abs(dot(z, residual));
    // A slope this small is what is left when the unpenalized columns fit the rows perfectly.
    if (slope > 1e-7 * curvature) steepest = std::max(steepest, slope / weights[j]);
  }
  const double largest = (alpha > 0 ? steepest / alpha : 10 * flexibility) / source.total_weight();
  return largest > 0 ? largest : 1;  // nothing can enter: any penalty will do
}

/// `length` penalties, evenly spaced in log(lambda).
[[nodiscard]] inline Eigen::VectorXd geometric_grid(double largest, double ratio, int length) {
  Eigen::VectorXd grid(length);
  for (int k = 0; k < length; ++k) grid[k] = largest * std::pow(ratio, k / std::max(1.0, length - 1.0));
  return grid;
}

inline void require_path_length(const std::string& fitter, int length) {
  if (length < 1 || length > 10000) refuse_value(fitter + ": path_length", length, "be 1 to 10000");
}

inline void require_grid(VectorView grid, const std::string& fitter) {
  if (grid.size() == 0) refuse_value(fitter + ": the grid", "empty", "hold at least one penalty");
  for (Index k = 0; k < grid.size(); ++k) {
    if (!(grid[k] >= 1e-50 && grid[k] <= 1e50))
      refuse_value(fitter + ": lambda", grid[k],
                   "be positive (1e-50 to 1e50); for no penalty use the unpenalized fitter");
    if (k > 0 && !(grid[k] < grid[k - 1]))
      refuse_value(concat(fitter, ": penalty ", k + 1, " of the grid"), grid[k], "be less than the one before it");
  }
}

}  // namespace foldwise::detail
