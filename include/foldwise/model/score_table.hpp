#pragma once

#include <foldwise/model/frozen_model.hpp>
#include <foldwise/table/data_table.hpp>
#include <optional>
#include <vector>

namespace foldwise {

/// For each row of the table: its `id`, or without one its number; its score; and its risk by each horizon.
[[nodiscard]] inline DataTable score_table(const FrozenModel& model, const Table& table, std::optional<Index> id,
                                           const std::vector<double>& horizons, const NewRowColumns& columns = {}) {
  const Predictors x = model.predictors(table, columns);
  const Eigen::VectorXd scores = model.predict(x);
  const Eigen::MatrixXd survival = horizons.empty() ? Eigen::MatrixXd(x.rows(), 0) : model.survival(x, horizons);
  DataTable result{{id ? table.name(*id) : "row", "score"}};
  for (const double horizon : horizons) result.header.push_back(detail::concat("risk_", horizon));
  for (Index i = 0; i < x.rows(); ++i) {
    result.rows.push_back({id ? table.text(i, *id) : detail::concat(i + 1), scores[i]});
    for (const double probability : survival.row(i)) result.rows.back().emplace_back(1 - probability);
  }
  return result;
}

}  // namespace foldwise
