#pragma once

#include <concepts>
#include <foldwise/preprocess/keep_terms.hpp>
#include <foldwise/survival/cox.hpp>
#include <foldwise/survival/curves.hpp>
#include <foldwise/survival/residuals.hpp>

namespace foldwise::detail {

/// Each row's expected events under a Cox model of the complete terms, or zeros if there are under 5 events a column.
/// The Nelson-Aalen hazard alone ignores the other predictors' risk, which shrinks an imputed predictor's effect.
template <std::same_as<SurvivalData> Data>
[[nodiscard]] Eigen::VectorXd expected_events(const Data& data) {
  Rows complete = sequence(data.schema().term_count());
  for (const Index j : data.predictors().incomplete_columns()) std::erase(complete, data.schema().term_of(j));
  const Data known = data.with_predictors(keep_step(data.schema(), complete).apply(data.predictors()));
  if (known.columns() == 0 || known.columns() == data.columns() || data.outcome().event_count() < 5 * known.columns())
    return Eigen::VectorXd::Zero(data.rows());
  return data.outcome().event().template cast<double>() - residuals(Cox{}.fit(known), known);
}

/// The event and the Nelson-Aalen hazard (White and Royston 2009), with the expected events.
template <std::same_as<SurvivalData> Data>
[[nodiscard]] Eigen::MatrixXd imputation_columns(const Data& data) {
  Eigen::MatrixXd result(data.rows(), 3);
  const NelsonAalen hazard(data.outcome());
  result.col(0) = data.outcome().event().template cast<double>();
  for (Index i = 0; i < data.rows(); ++i) result(i, 1) = hazard(data.outcome().time()[i]).value();
  result.col(2) = expected_events(data);
  return result;
}

}  // namespace foldwise::detail
