#pragma once

#include <foldwise/linear/least_squares.hpp>
#include <foldwise/linear/linear_model.hpp>
#include <foldwise/solver/penalized_fitter.hpp>
#include <foldwise/solver/penalized_path.hpp>
#include <string>
#include <string_view>
#include <utility>
#include <variant>

namespace foldwise {

class PenalizedLinearModel : public LinearModel {
 public:
  PenalizedLinearModel(LinearModel model, double lambda, double kkt_residual)
      : LinearModel(std::move(model)), lambda_(lambda), kkt_residual_(kkt_residual) {}

  [[nodiscard]] double lambda() const { return lambda_; }
  /// The largest miss of the optimality conditions, over all predictors, as a share of lambda.
  [[nodiscard]] double kkt_residual() const { return kkt_residual_; }
  [[nodiscard]] FitStatus status() const { return status_for_kkt(kkt_residual_); }

  friend std::ostream& operator<<(std::ostream& out, const PenalizedLinearModel& model) {
    out << static_cast<const LinearModel&>(model) << "Lambda " << detail::significant(model.lambda_)
        << "; KKT residual " << detail::significant(model.kkt_residual_, 2) << " of lambda.\n";
    if (!usable(model.status())) out << "Warning: " << model.status() << ".\n";
    return out;
  }

 private:
  double lambda_, kkt_residual_;
};

class PenalizedLinearPath : public LinearPath {
 public:
  PenalizedLinearPath(LinearPath path, Eigen::VectorXd kkt_residuals)
      : LinearPath(std::move(path)), kkt_residuals_(std::move(kkt_residuals)) {}

  [[nodiscard]] const Eigen::VectorXd& lambdas() const { return grid(); }
  [[nodiscard]] const Eigen::VectorXd& kkt_residuals() const { return kkt_residuals_; }
  [[nodiscard]] PenalizedLinearModel at(Index k) const { return {LinearPath::at(k), grid()[k], kkt_residuals_[k]}; }

  [[nodiscard]] FitStatus status(Index k) const {
    detail::require_position("the position on the path", k, size());
    return status_for_kkt(kkt_residuals_[k]);
  }

 private:
  Eigen::VectorXd kkt_residuals_;
};

namespace detail {

/// Lambda is in the units of the response, and the problem is solved for a response of variance 1.
struct PenalizedLinearProblem : LinearProblem {
  using Data = RegressionData;
  using TiesOption = std::monostate;
  static constexpr std::string_view prefix{};

  SquaredLoss loss;
  Eigen::VectorXd weights;

  PenalizedLinearProblem(const RegressionData& train, TiesOption /*none*/, Eigen::VectorXd column_weights,
                         const std::string& fitter)
      : LinearProblem(train, fitter), loss(response, train.weight()), weights(std::move(column_weights)) {
    const Rows kept = unpenalized_columns(weights);
    for (const NewtonResult fit = fit_least_squares(*this, loss, kept); const Index k : fit.aliased)
      weights[at(kept, k)] = infinity;
  }

  [[nodiscard]] Index informative_rows() const { return columns.rows(); }

  [[nodiscard]] double largest_penalty(double alpha) {
    return scale * detail::largest_penalty(columns, loss.residual(), weights, alpha, columns.total_weight());
  }

  template <Penalty P>
  [[nodiscard]] PenalizedLinearPath solve(const RegressionData& train, const P& penalty, VectorView grid) {
    PathSolution solution = solve_path(loss, columns, weights, penalty.alpha, grid / scale,
                                       [&](Index) { train.context().throw_if_cancelled(); });
    return {{scores(solution.columns, std::move(solution.beta)), grid}, std::move(solution.kkt)};
  }
};

}  // namespace detail

using Ridge = Penalized<detail::PenalizedLinearProblem, RidgePenalty>;
using ElasticNet = Penalized<detail::PenalizedLinearProblem, ElasticNetPenalty>;

}  // namespace foldwise
