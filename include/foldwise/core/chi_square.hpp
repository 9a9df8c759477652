#pragma once

#include <boost/math/special_functions/erf.hpp>
#include <boost/math/special_functions/gamma.hpp>
#include <cmath>
#include <foldwise/core/detail/text.hpp>
#include <foldwise/core/error.hpp>
#include <foldwise/core/types.hpp>
#include <numbers>
#include <ostream>
#include <string>

namespace foldwise {
namespace detail {

/// Doubles stay doubles, so that results do not depend on the platform's long double.
using MathPolicy = boost::math::policies::policy<boost::math::policies::promote_double<false>>;

/// z such that a standard normal lies within [-z, z] with probability `level`.
template <class = void>
[[nodiscard]] double normal_critical_value(double level) {
  require_level("the confidence level", level);
  return std::numbers::sqrt2 * boost::math::erf_inv(level, MathPolicy());
}

[[nodiscard]] inline std::string p_value_text(double p) { return p < 1e-16 ? "<1e-16" : significant(p, 3); }

}  // namespace detail

/// A statistic with its degrees of freedom.
struct ChiSquareTest {
  double statistic = 0;
  Index df = 0;

  /// 1 if there is nothing to test.
  template <class = void>
  [[nodiscard]] double p_value() const {
    if (df == 0 || statistic <= 0) return 1;
    if (!std::isfinite(statistic)) return std::isnan(statistic) ? statistic : 0;
    return boost::math::gamma_q(static_cast<double>(df) / 2, statistic / 2, detail::MathPolicy());
  }

  template <class = void>
  friend std::ostream& operator<<(std::ostream& out, const ChiSquareTest& test) {
    return out << detail::concat("chi-square ", detail::significant(test.statistic), " on ", test.df, " df, p ",
                                 detail::p_value_text(test.p_value()));
  }
};

}  // namespace foldwise
