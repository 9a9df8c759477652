#pragma once

#include <array>
#include <foldwise/data/detail/outcome_copies.hpp>
#include <foldwise/regression/outcome.hpp>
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
  /// Columns that are what they seem: true predictors that look like the outcome, an identifier or a code such as 999.
  std::vector<std::string> trust{};
  std::vector<std::string> keep{};  ///< Clinical terms, which are not taken for copies of the outcome.

  [[nodiscard]] auto outcome_roles() const { return std::array{std::pair{"response", response}}; }
};

/// A table's rows with a continuous outcome. Predictors may have missing values, for a transform to impute inside the
/// folds.
template <class = void>
[[nodiscard]] RegressionData regression_data(const Table& table, const RegressionColumns& columns) {
  const RegressionData data = data_from(table, columns, [&](const Table& rows, const DataOptions& options) {
    return RegressionOutcome(outcome_numbers(rows, columns.response, options), options.weight);
  });
  detail::require_no_restated_outcome(data, data.trusted());
  return data;
}

}  // namespace foldwise
