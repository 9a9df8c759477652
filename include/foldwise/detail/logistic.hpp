#pragma once

#include <algorithm>
#include <cmath>
#include <foldwise/core/chi_square.hpp>
#include <foldwise/detail/newton.hpp>
#include <foldwise/detail/rowwise_loss.hpp>
#include <utility>

namespace foldwise::detail {

/// Minus the log likelihood of a logistic model, as a `Loss`.
class LogisticLoss : public RowwiseCurvature {
 public:
  LogisticLoss(Eigen::VectorXd success, const Eigen::VectorXd& weight)
      : RowwiseCurvature(weight),
        success_(std::move(success)),
        weight_(weight),
        residual_(weight.size()),
        variance_(weight.size()) {}

  double evaluate(VectorView eta) {
    double value = 0;
    for (Index i = 0; i < eta.size(); ++i) {
      const double tail = std::exp(-std::abs(eta[i]));
      residual_[i] = weight_[i] * (success_[i] - (eta[i] > 0 ? 1 : tail) / (1 + tail));
      variance_[i] = weight_[i] * tail / ((1 + tail) * (1 + tail));
      value += weight_[i] * (std::max(eta[i], 0.0) + std::log1p(tail) - success_[i] * eta[i]);
    }
    return value;
  }

  [[nodiscard]] const Eigen::VectorXd& residual() const { return residual_; }
  void linearize() { set_curvature(variance_); }

 private:
  Eigen::VectorXd success_, weight_, residual_, variance_;
};

/// The log odds ratio of each column, and its Wald p-value. Both are NaN where there is no finite estimate.
struct LogisticFit {
  Eigen::VectorXd log_odds_ratio, p_value;

  template <class = void>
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
