#pragma once

#include <foldwise/linear/linear_problem.hpp>
#include <foldwise/solver/distributions.hpp>
#include <foldwise/solver/newton.hpp>
#include <utility>

namespace foldwise::detail {

/// Minus the log likelihood of a logistic model, as a `Loss`.
class LogisticLoss : public RowwiseCurvature {
 public:
  LogisticLoss(Eigen::VectorXd success, const Eigen::VectorXd& weight)
      : RowwiseCurvature(weight), success_(std::move(success)), weight_(weight) {}

  double evaluate(VectorView eta) {
    const Eigen::ArrayXd tail = (-eta.array().abs()).exp();
    const Eigen::ArrayXd probability = (eta.array() > 0).select(1.0, tail) / (1 + tail);
    residual_ = weight_.array() * (success_.array() - probability);
    variance_ = weight_.array() * tail / (1 + tail).square();
    return (weight_.array() * (eta.array().max(0.0) + tail.log1p() - success_.array() * eta.array())).sum();
  }

  [[nodiscard]] const Eigen::VectorXd& residual() const { return residual_; }
  void linearize() { set_curvature(variance_); }

 private:
  Eigen::VectorXd success_, weight_, residual_, variance_;
};

/// The log odds ratio of each column, and its Wald p-value. Both are NaN where there is no finite estimate.
struct LogisticFit {
  Eigen::VectorXd log_odds_ratio, p_value;

  LogisticFit(const Predictors& x, const Eigen::VectorXd& success, const Eigen::VectorXd& weight)
      : log_odds_ratio(Eigen::VectorXd::Constant(x.columns(), missing)), p_value(log_odds_ratio) {
    if (x.rows() <= x.columns() || success.minCoeff() == success.maxCoeff()) return;
    Standardizer columns(x, weight);
    Eigen::MatrixXd z(x.rows(), x.columns() + 1);
    z << Eigen::VectorXd::Ones(x.rows()), columns.load(sequence(x.columns()));
    LogisticLoss loss(success, weight);
    const NewtonResult fit = Newton(loss, z, weight.sum()).solve(100);
    if (!fit.converged) return;
    const Eigen::VectorXd variance = fit.hessian.inverse().diagonal();
    for (Index j = 0; j < x.columns(); ++j) {
      if (contains(fit.aliased, j + 1) || contains(fit.infinite, j + 1)) continue;
      log_odds_ratio[j] = fit.beta[j + 1] * columns.inverse_scale()[j];
      p_value[j] = ChiSquareTest{fit.beta[j + 1] * fit.beta[j + 1] / variance[j + 1], 1}.p_value();
    }
  }
};

}  // namespace foldwise::detail
