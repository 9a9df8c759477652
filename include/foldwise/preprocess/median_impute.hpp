#pragma once

#include <algorithm>
#include <cmath>
#include <foldwise/core/detail/sort.hpp>
#include <foldwise/core/types.hpp>
#include <foldwise/data/predictors.hpp>
#include <foldwise/model/fill_step.hpp>
#include <foldwise/preprocess/detail/raw_cq.hpp>

namespace foldwise {
namespace detail {

/// The weighted median of the observed values: the midpoint if the weight divides evenly, and 0 if there are none.
template <class = void>
[[nodiscard]] double observed_median(Eigen::VectorXd values, Eigen::VectorXd weight) {
  Index n = 0;
  for (Index i = 0; i < values.size(); ++i) {
    if (std::isnan(values[i])) continue;
    values[n] = values[i];
    weight[n++] = weight[i];
  }
  if (n == 0) return 0;
  if (weight.head(n).minCoeff() == weight.head(n).maxCoeff()) {  // selection is quicker than sorting
    double* const upper = values.data() + n / 2;
    std::nth_element(values.data(), upper, values.data() + n);
    return n % 2 == 1 ? *upper : (*upper + *std::max_element(values.data(), upper)) / 2;
  }
  const Eigen::VectorXi order = stable_order(values.head(n));
  const double half = weight.head(n).sum() / 2;
  Index k = 0;
  double below = weight[order[0]];
  while (below < half * (1 - 1e-12)) below += weight[order[++k]];
  return below > half * (1 + 1e-12) ? values[order[k]] : (values[order[k]] + values[order[k + 1]]) / 2;
}

/// The indicators of the commonest level; the earliest of equals.
template <class = void>
void fill_with_mode(const Predictors& x, Index term, const Eigen::VectorXd& weight, Eigen::VectorXd& fill) {
  const Index first = x.schema().first_column(term);
  const Index width = x.schema().term(term).width();

  Eigen::VectorXd count(width + 1);
  for (Index k = 0; k < width; ++k) count[k + 1] = (x.column(first + k).array() == 1).select(weight, 0.0).sum();
  count[0] = x.column(first).array().isNaN().select(0.0, weight).sum() - count.tail(width).sum();
  const Index mode = std::max_element(count.begin(), count.end()) - count.begin();
  if (mode > 0) fill[first + mode - 1] = 1;
}

}  // namespace detail

/// Fills a missing number with the training median, and a missing category with the commonest. A column with no
/// training value becomes a constant, which fitters leave out.
struct MedianImpute {
  template <class Data>
  [[nodiscard]] FillStep fit(const Data& train) const {
    const Schema& schema = train.schema();
    detail::require_no_raw_cq(schema, "MedianImpute");
    FillStep step{schema, Eigen::VectorXd::Zero(schema.columns())};
    for (Index t = 0; t < schema.term_count(); ++t) {
      if (schema.term(t).categorical()) {
        detail::fill_with_mode(train.predictors(), t, train.weight(), step.fill);
      } else {
        step.fill[schema.first_column(t)] =
            detail::observed_median(train.column(schema.first_column(t)), train.weight());
      }
    }
    return step;
  }

  bool operator==(const MedianImpute&) const = default;
};

}  // namespace foldwise
