#pragma once

#include <concepts>
#include <foldwise/core/types.hpp>

namespace foldwise::detail {

/// A convex function of the scores eta = Z b, as the solvers see it.
///   evaluate(eta)   moves there and returns the value, such as minus the log likelihood.
///   residual()      is minus the derivative by eta, so that Z' residual points downhill.
///   linearize()     fixes the second derivative M at the present point, for the calls below.
///   root(z, out)    writes F = R z, of root_rows() rows, where R'R = M. The Hessian is then F'F.
///   curve(z, out)   writes M z.
///   hessian(z, out) writes the lower triangle of F'F without storing F.
template <class L>
concept Loss = requires(L& loss, const Eigen::VectorXd& eta, const Eigen::MatrixXd& z, Eigen::MatrixXd& out) {
  { loss.evaluate(eta) } -> std::same_as<double>;
  { loss.residual() } -> std::same_as<const Eigen::VectorXd&>;
  { loss.root_rows() } -> std::same_as<Index>;
  loss.linearize();
  loss.root(z, out);
  loss.curve(z, out);
  loss.hessian(z, out);
};

/// Whether a step did not go uphill, up to the rounding of a long sum. NaN fails.
[[nodiscard]] inline bool no_worse(double after, double before, double total_weight) {
  return after <= before + 1e-12 * (std::abs(before) + total_weight);
}

}  // namespace foldwise::detail
