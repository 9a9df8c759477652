// The partial likelihood from its definition, one risk set at a time. It shares no code with the library's sweep.
#pragma once

#include <algorithm>
#include <cmath>

#include "support/checks.hpp"

struct PlainCox {
  double log_likelihood = 0;
  VectorXd by_score;  ///< The derivative by each row's score.

  PlainCox(const fw::SurvivalOutcome& y, const VectorXd& eta, fw::Ties ties) : by_score(VectorXd::Zero(y.size())) {
    for (Index i = 0; i < y.size(); ++i) {
      if (y.event()[i] == 0) continue;
      fw::Rows at_risk;
      fw::Rows tied;
      for (Index j = 0; j < y.size(); ++j) {
        if (y.stratum().code(j) != y.stratum().code(i) || y.time()[j] < y.time()[i]) continue;
        at_risk.push_back(j);
        if (y.time()[j] == y.time()[i] && y.event()[j] != 0) tied.push_back(j);
      }
      const auto count = static_cast<double>(tied.size());
      const double fraction = ties == fw::Ties::efron
                                  ? static_cast<double>(std::find(tied.begin(), tied.end(), i) - tied.begin()) / count
                                  : 0;
      double largest = eta[i];
      for (const Index j : at_risk) largest = std::max(largest, eta[j]);
      VectorXd risk = VectorXd::Zero(y.size());
      for (const Index j : at_risk) risk[j] = y.weight()[j] * std::exp(eta[j] - largest);
      double mean_weight = 0;
      for (const Index j : tied) {
        risk[j] *= 1 - fraction;
        mean_weight += y.weight()[j] / count;
      }
      log_likelihood += y.weight()[i] * eta[i] - mean_weight * (largest + std::log(risk.sum()));
      by_score[i] += y.weight()[i];
      by_score -= mean_weight / risk.sum() * risk;
    }
  }
};

/// The penalized problem as documented, for coefficients on the scale of the data.
struct PlainPenalized {
  double objective = 0;
  double kkt_residual = 0;  ///< As a share of lambda.

  PlainPenalized(const fw::SurvivalData& data, const VectorXd& beta, double lambda, double alpha,
                 const VectorXd& weights, fw::Ties ties) {
    const double n = data.weight().sum();
    MatrixXd x = data.predictors().matrix();
    x.rowwise() -= (x.transpose() * data.weight() / n).transpose().eval();
    VectorXd eta = x * beta;
    if (data.predictors().has_offset()) eta += data.predictors().offset();
    const PlainCox cox(data.outcome(), eta, ties);
    objective = -cox.log_likelihood / n;
    for (Index j = 0; j < x.cols(); ++j) {
      const double scale = std::sqrt(x.col(j).cwiseAbs2().dot(data.weight()) / n);
      if (scale < 1e-12) continue;
      const double b = beta[j] * scale;
      const double penalty = lambda * weights[j];
      objective += penalty * (alpha * std::abs(b) + (1 - alpha) * b * b / 2);
      const double pull = x.col(j).dot(cox.by_score) / (n * scale) - penalty * (1 - alpha) * b;
      const double miss =
          b == 0 ? std::abs(pull) - penalty * alpha : std::abs(pull - std::copysign(penalty * alpha, b));
      if (!(miss / lambda <= kkt_residual)) kkt_residual = miss / lambda;
    }
  }
};
