#pragma once

#include <foldwise/data/data_set.hpp>
#include <foldwise/data/detail/outcome_copies.hpp>
#include <string>
#include <vector>

namespace foldwise::detail {

template <class = void>
void require_no_outcome_copy(const RegressionData& data, const std::vector<std::string>& trusted) {
  const Restated response(data.outcome().response(), sequence(data.rows()), data.columns());
  refuse_outcome_copies(data.schema(), trusted, [&](Index t) -> std::string {
    for (Index k = 0; k < data.schema().term(t).width(); ++k) {
      const Eigen::VectorXd column = data.column(data.schema().first_column(t) + k);
      if (response.keeps_order(column)) return "it is the response in other units, or in groups";
    }
    return {};
  });
}

}  // namespace foldwise::detail
