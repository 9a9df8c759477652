// Penalty policies. With column weights w, on standardized columns, the objective is
//   loss / n + lambda * sum_j w_j (alpha |b_j| + (1 - alpha) b_j^2 / 2).
#pragma once

#include <algorithm>
#include <cmath>
#include <concepts>
#include <foldwise/core/fit_status.hpp>
#include <foldwise/core/types.hpp>
#include <string_view>

namespace foldwise {

/// `alpha` is the share of the penalty that is on absolute values. The rest is on half the squares.
template <class P>
concept Penalty = requires(const P& penalty) {
  { penalty.alpha } -> std::convertible_to<double>;
  { P::name } -> std::convertible_to<std::string_view>;
};

/// lambda |b|
struct LassoPenalty {
  static constexpr std::string_view name = "Lasso";
  static constexpr double alpha = 1;

  bool operator==(const LassoPenalty&) const = default;
};

/// lambda b^2 / 2
struct RidgePenalty {
  static constexpr std::string_view name = "Ridge";
  static constexpr double alpha = 0;

  bool operator==(const RidgePenalty&) const = default;
};

/// lambda (alpha |b| + (1 - alpha) b^2 / 2)
struct ElasticNetPenalty {
  static constexpr std::string_view name = "ElasticNet";
  double alpha = 0.5;  ///< The lasso's share, from 0 to 1.

  bool operator==(const ElasticNetPenalty&) const = default;
};

/// The lasso, with each weight divided by the size of the column's coefficient in a first fit to the same rows.
struct AdaptiveLassoPenalty {
  static constexpr std::string_view name = "AdaptiveLasso";
  static constexpr double alpha = 1;

  bool operator==(const AdaptiveLassoPenalty&) const = default;
};

/// Fan and Li (2001): the lasso's slope up to |b| = lambda w, falling evenly to 0 at a lambda w.
struct ScadPenalty {
  static constexpr std::string_view name = "Scad";
  static constexpr double alpha = 1;
  double a = 3.7;

  /// The slope at a coefficient of this `size`, where the slope at 0 is `threshold`.
  [[nodiscard]] double slope(double size, double threshold) const {
    return std::clamp((a * threshold - size) / (a - 1), 0.0, threshold);
  }

  bool operator==(const ScadPenalty&) const = default;
};

/// A penalty whose slope falls as a coefficient grows.
template <class P>
concept ConcavePenalty = Penalty<P> && requires(const P& penalty) { penalty.slope(0.0, 0.0); };

/// Every solution meets its optimality conditions to this share of lambda, or is reported as not converged.
inline constexpr double kkt_bound = 1e-6;

namespace detail {

/// By how much a coefficient misses its condition, where the smooth part of the objective falls by `pull` as it rises.
[[nodiscard]] inline double kkt_miss(double beta, double pull, double l1) {
  const double miss = beta == 0 ? std::abs(pull) - l1 : std::abs(pull - std::copysign(l1, beta));
  return std::isnan(miss) ? infinity : miss;
}

}  // namespace detail

[[nodiscard]] constexpr FitStatus status_for_kkt(double residual) {
  return residual <= kkt_bound ? FitStatus::converged : FitStatus::not_converged;
}

}  // namespace foldwise
