// Penalty policies. With column weights w, on standardized columns, the objective is
//   loss / n + lambda * sum_j w_j (alpha |b_j| + (1 - alpha) b_j^2 / 2).
#pragma once

#include <concepts>
#include <foldwise/core/fit_status.hpp>
#include <string_view>

namespace foldwise {

template <class P>
concept Penalty = requires(const P& penalty) {
  { penalty.alpha } -> std::convertible_to<double>;
  { P::name } -> std::convertible_to<std::string_view>;
};

struct LassoPenalty {
  static constexpr std::string_view name = "Lasso";
  static constexpr double alpha = 1;
};

struct RidgePenalty {
  static constexpr std::string_view name = "Ridge";
  static constexpr double alpha = 0;
};

struct ElasticNetPenalty {
  static constexpr std::string_view name = "ElasticNet";
  double alpha = 0.5;  ///< The lasso's share, from 0 to 1.
};

/// Every solution meets its optimality conditions to this share of lambda, or is reported as not converged.
inline constexpr double kkt_bound = 1e-6;

[[nodiscard]] constexpr FitStatus status_for_kkt(double residual) {
  return residual <= kkt_bound ? FitStatus::converged : FitStatus::not_converged;
}

}  // namespace foldwise
