#pragma once

#include <array>
#include <foldwise/core/data_set.hpp>
#include <foldwise/table/column_roles.hpp>
#include <string>
#include <utility>
#include <vector>

namespace foldwise {

/// Which columns of a table play which part. Every other column is a predictor.
struct RegressionColumns {
  std::string response{};
  std::string batch{};
  std::string subject{};
  std::string weight{};
  std::string offset{};
  std::vector<std::string> ignore{};
  std::vector<std::string> categorical{};  ///< Columns of categories that might be taken for something else.
  bool drop_incomplete = false;            ///< Leave out the `incomplete_rows`, which are otherwise an error.
  std::vector<std::string> cq{};  ///< Columns of raw Cq, where "Undetermined" is a non-detect: for `NormaliseCq`.

  [[nodiscard]] auto outcome_roles() const { return std::array{std::pair{"response", response}}; }
};

/// A table's rows with a continuous outcome. Predictors may have missing values, for a transform to impute inside the
/// folds.
[[nodiscard]] inline RegressionData regression_data(const Table& whole, const RegressionColumns& columns) {
  const Table table = complete_rows(whole, columns);
  const Eigen::VectorXd response = table.numbers(columns.response);
  auto [values, options] = detail::predictors_and_options(table, columns);
  return {std::move(values), response, options};
}

}  // namespace foldwise
