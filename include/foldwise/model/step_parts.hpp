// What the steps have in common. A step takes the terms of its `schema` and gives those of its `output()`. Its
// `map(in, out)` works on plain matrices, each row alone, and `apply` does that for `Predictors`.
#pragma once

#include <foldwise/data/conform.hpp>
#include <string>
#include <utility>
#include <vector>

namespace foldwise {

/// A value that lies outside the range that a model was trained on.
struct OutOfRange {
  Index row;
  std::string term;
  double value, lowest, highest;
  bool clamped;  ///< Whether a curve or a product took the nearer end in its place. Otherwise the model extrapolates.
};

namespace detail {

template <class S>
[[nodiscard]] Predictors mapped(const S& step, const Predictors& given) {
  const Predictors x = conform(given, step.schema);
  Eigen::MatrixXd values = large_matrix(x.rows(), step.output().columns());
  step.map(x.matrix(), values);
  return x.with_values(std::move(values), step.output());
}

inline void find_out_of_range(const Predictors& x, Index column, double lowest, double highest, bool clamped,
                              std::vector<OutOfRange>& found) {
  const Eigen::VectorXd values = x.column(column);
  for (Index i = 0; i < values.size(); ++i)
    if (values[i] < lowest || values[i] > highest)
      found.push_back({i, x.schema().column_name(column), values[i], lowest, highest, clamped});
}

}  // namespace detail

}  // namespace foldwise
