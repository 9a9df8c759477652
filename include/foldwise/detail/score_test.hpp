#pragma once

#include <foldwise/core/chi_square.hpp>
#include <foldwise/core/types.hpp>
#include <foldwise/detail/cholesky.hpp>
#include <iterator>

namespace foldwise::detail {

/// u' inverse(V) u, on as many degrees of freedom as V has rank. A pivot under 1e-10 of `scale` counts as 0.
template <class = void>
[[nodiscard]] ChiSquareTest score_test(VectorView score, MatrixView variance, VectorView scale) {
  Cholesky factor;
  Positions dependent;
  factor.factor(variance, 1e-10 * scale, &dependent);
  Eigen::VectorXd whitened = score;
  factor.solve_lower(whitened);
  return {whitened.squaredNorm(), score.size() - std::ssize(dependent)};
}

}  // namespace foldwise::detail
