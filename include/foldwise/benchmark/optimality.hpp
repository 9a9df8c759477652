#pragma once

#include <cmath>
#include <foldwise/core/penalty.hpp>
#include <foldwise/regression/detail/linear_problem.hpp>
#include <foldwise/survival/detail/cox_problem.hpp>

namespace foldwise {

/// How near coefficients come to minimising  loss / n + lambda sum_j |b_j|  on columns of variance 1. The loss is minus
/// Efron's log partial likelihood, or half the residual sum of squares.
struct Optimality {
  double objective;
  /// The largest miss of the optimality conditions, as a share of lambda. With lambda 0, the largest gradient.
  double kkt_residual;
};

namespace detail {

/// The loss is that of a response divided by `unit`.
template <class L>
[[nodiscard]] Optimality optimality_of(L& loss, Standardizer& columns, VectorView coefficients, double lambda,
                                       double unit) {
  if (coefficients.size() != columns.columns())
    refuse({"bad_length"}, "optimality: ", counted(coefficients.size(), "coefficient"), " for ",
           counted(columns.columns(), "column"), "; give one a column");
  if (!(lambda >= 0 && lambda < infinity)) refuse_value("optimality: lambda", lambda, "be at least 0");
  const double n = columns.total_weight();
  Eigen::VectorXd z(columns.rows());
  Eigen::VectorXd eta = Eigen::VectorXd::Zero(columns.rows());
  Eigen::VectorXd beta(coefficients.size());
  for (Index j = 0; j < beta.size(); ++j) {
    columns.load(j, z);
    beta[j] = columns.inverse_scale()[j] > 0 ? coefficients[j] / columns.inverse_scale()[j] : 0;
    eta += beta[j] / unit * z;
  }
  Optimality result{unit * unit * loss.evaluate(eta) / n + lambda * beta.lpNorm<1>(), 0};
  for (Index j = 0; j < beta.size(); ++j) {
    columns.load(j, z);
    const double miss = kkt_miss(beta[j], unit * z.dot(loss.residual()) / n, lambda);
    result.kkt_residual = std::max(result.kkt_residual, lambda > 0 ? miss / lambda : miss);
  }
  return result;
}

}  // namespace detail

/// `coefficients` are on the scale of the data, from any fitter.
[[nodiscard]] inline Optimality optimality(const SurvivalData& train, VectorView coefficients, double lambda = 0) {
  detail::CoxProblem problem(train, Ties::efron, "optimality");
  return detail::optimality_of(problem.loss, problem.columns, coefficients, lambda, 1);
}

/// The intercept is taken to be the best one.
[[nodiscard]] inline Optimality optimality(const RegressionData& train, VectorView coefficients, double lambda = 0) {
  detail::LinearProblem problem(train, "optimality");
  detail::SquaredLoss loss(problem.response, train.weight());
  return detail::optimality_of(loss, problem.columns, coefficients, lambda, problem.scale);
}

}  // namespace foldwise
