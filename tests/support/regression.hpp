#pragma once

#include "support/fixtures.hpp"
#include "support/simulate.hpp"

inline fw::RegressionData diabetes() { return fw::regression_data(example_table("diabetes.csv"), {.response = "y"}); }

/// The predictors of `simulate`, with `effect` times the sum of the first three, plus noise, as the response.
inline fw::RegressionData simulate_response(const Design& design, double noise = 1) {
  const auto base = simulate(design);
  const MatrixXd x = base.predictors().matrix();
  fw::Random random(design.seed + 1000);
  VectorXd y = design.effect * x.leftCols(std::min<Index>(3, x.cols())).rowwise().sum();
  for (double& value : y) value += noise * random.normal();
  if (design.offset) y += base.predictors().offset();
  return {x, y, {.batch = base.batch(), .weight = base.weight(), .offset = base.predictors().offset()}};
}

/// Each column's covariance with the residual, and each coefficient, for columns of variance 1: from the definitions.
struct PlainLinear {
  VectorXd correlation, beta;
  double mean_squared_error;

  template <class M>
  PlainLinear(const fw::RegressionData& data, const M& model) {
    const VectorXd share = data.weight() / data.weight().sum();
    MatrixXd x = data.predictors().matrix();
    VectorXd residual = (data.outcome().response() - x * model.coefficients()).array() - model.intercept();
    if (data.predictors().has_offset()) residual -= data.predictors().offset();
    CHECK(std::abs(residual.dot(share)) < 1e-8 * (1 + std::abs(model.intercept())));
    x.rowwise() -= (x.transpose() * share).transpose().eval();
    const VectorXd scale = (x.cwiseAbs2().transpose() * share).cwiseSqrt();
    correlation = (x.transpose() * share.cwiseProduct(residual)).cwiseQuotient(scale.cwiseMax(1e-3));
    beta = model.coefficients().cwiseProduct(scale);
    mean_squared_error = residual.cwiseAbs2().dot(share);
  }
};
