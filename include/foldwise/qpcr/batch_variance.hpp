#pragma once

#include <cmath>
#include <foldwise/core/error.hpp>
#include <foldwise/core/groups.hpp>
#include <vector>

namespace foldwise {

/// The variances of value = mean + batch effect + noise, by restricted maximum likelihood.
struct BatchVariance {
  double between = 0;
  double within = 0;

  [[nodiscard]] double total() const { return between + within; }
};

/// Without batches, with only one, or with one row in each, all the variance counts as within.
///
/// With g = between / within, a batch of n rows has the weight w = n / (1 + g n). Twice the restricted loss is then
///   (N - 1) log Q + sum log(1 + g n) + log sum w,   Q = within-batch squares + sum w (batch mean - weighted mean)^2.
[[nodiscard]] inline BatchVariance batch_variance(VectorView values, const Groups& batch) {
  if (!batch.empty()) detail::require_length("batch_variance: batch", batch.size(), values.size());
  if (!values.allFinite()) detail::refuse("batch_variance needs a value in every row");
  if (values.size() < 2) throw Error("batch_variance needs at least 2 rows");
  std::vector<Rows> members = batch.members();
  std::erase(members, Rows{});
  const auto df = static_cast<double>(values.size() - 1);
  if (members.size() < 2 || std::ssize(members) == values.size())
    return {0, (values.array() - values.mean()).square().sum() / df};

  Eigen::ArrayXd sizes(std::ssize(members));
  Eigen::ArrayXd means(sizes.size());
  double squares = 0;
  for (Index k = 0; const Rows& rows : members) {
    const Eigen::ArrayXd its = detail::take(values, rows);
    sizes[k] = static_cast<double>(its.size());
    squares += (its - (means[k++] = its.mean())).square().sum();
  }
  const auto weights = [&](double g) -> Eigen::ArrayXd { return sizes / (1 + g * sizes); };
  const auto deviations = [&](const Eigen::ArrayXd& w) -> Eigen::ArrayXd {
    return means - (w * means).sum() / w.sum();
  };
  const auto q = [&](const Eigen::ArrayXd& w) { return squares + (w * deviations(w).square()).sum(); };
  // Bisection on the sign of the loss's slope, over log g.
  double low = -40;
  double high = 40;
  for (int step = 0; step < 60; ++step) {
    const Eigen::ArrayXd w = weights(std::exp((low + high) / 2));
    const bool falling = df * (w * deviations(w)).square().sum() > q(w) * (w.sum() - w.square().sum() / w.sum());
    (falling ? low : high) = (low + high) / 2;
  }
  const double g = low == -40 ? 0 : std::exp(low);
  return {g * q(weights(g)) / df, q(weights(g)) / df};
}

}  // namespace foldwise
