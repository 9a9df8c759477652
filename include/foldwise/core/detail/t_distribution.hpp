#pragma once

#include <boost/math/special_functions/beta.hpp>
#include <cmath>
#include <foldwise/core/chi_square.hpp>

namespace foldwise::detail {

/// The p-value of the F test that `added` coefficients are 0, where adding them leaves the share `unexplained` of the
/// sum of squares, on `df` degrees of freedom. With one coefficient it is the two-sided t test.
template <class = void>
[[nodiscard]] double f_test_p_value(double unexplained, double added, double df) {
  if (std::isnan(unexplained) || df <= 0) return missing;
  if (added == 0 || unexplained >= 1) return 1;
  return unexplained > 0 ? boost::math::ibeta(df / 2, added / 2, unexplained, MathPolicy()) : 0;
}

/// t such that Student's variable lies within [-t, t] with probability `level`.
template <class Real>
[[nodiscard]] Real t_critical_value(Real level, Real df) {
  require_level("the confidence level", level);
  Real explained = 0;
  const Real unexplained = boost::math::ibeta_inv(df / 2, Real{0.5}, 1 - level, &explained, MathPolicy());
  return std::sqrt(df * explained / unexplained);
}

}  // namespace foldwise::detail
