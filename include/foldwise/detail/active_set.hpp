#pragma once

#include <algorithm>
#include <cmath>
#include <foldwise/core/types.hpp>
#include <foldwise/detail/cholesky.hpp>
#include <foldwise/detail/products.hpp>
#include <iterator>
#include <vector>

namespace foldwise::detail {

/// Minimises  x'Hx / 2 - c'x + sum_j l1_j |x_j|  exactly. With the signs of the non-zero ("active") entries fixed it is
/// a linear system, whose factor is kept from call to call. H is positive definite, with both triangles stored.
template <class Real = double>
class ActiveSet {
 public:
  /// The share by which the caller raises H's diagonal, pulling x towards an anchor. It makes H definite when columns
  /// are collinear or outnumber the rows.
  static constexpr double damping = 1e-10;

  /// Call when H has changed in any way other than by new columns at its end.
  void forget() {
    active_.clear();
    factor_.clear();
    sign_.resize(0);
    is_active_.clear();
  }

  /// `downhill` is c - Hx at the starting `x`, and is used up. An entry enters only if it misses its condition by more
  /// than `slack`, and by more than the damping accounts for: else the twin of an active column would follow it in.
  void minimise(MatrixView h, VectorView l1, VectorView anchor, double slack, Eigen::VectorXd& x,
                Eigen::VectorXd& downhill) {
    align_with(h, l1, x);
    for (Index pivots = 0; pivots < 20 * (x.size() + 5); ++pivots) {
      if (!step(h, l1, x, downhill)) continue;
      const double damped = 2 * damping * h.diagonal().cwiseProduct(x - anchor).template lpNorm<Eigen::Infinity>();
      if (!admit(h, l1, slack + damped, downhill)) return;
    }
  }

 private:
  static constexpr double spanned = 100 * damping;  ///< A smaller pivot marks a column that the active ones span.
  static constexpr double least_pivot = damping / 100;

  [[nodiscard]] Index count() const { return std::ssize(active_); }

  void align_with(MatrixView h, VectorView l1, const Eigen::VectorXd& x) {
    const auto free = [&](Index j) { return x[j] != 0 || l1[j] == 0; };
    is_active_.resize(static_cast<std::size_t>(x.size()));
    sign_ = x.cwiseSign();
    direction_.resize(x.size());
    move_.resize(x.size());
    for (Index k = count() - 1; k >= 0; --k)
      if (!free(at(active_, k))) drop(k);
    const bool from_nothing = active_.empty();
    for (Index j = 0; j < x.size(); ++j) {
      if (!free(j) || at(is_active_, j) != 0) continue;
      if (!from_nothing) extend_factor(h, j);
      mark(j);
    }
    if (!from_nothing) return;
    block_.resize(count(), count());
    for (Index k = 0; k < count(); ++k)
      for (Index i = k; i < count(); ++i) block_(i, k) = h(at(active_, i), at(active_, k));
    direction_.head(count()) = least_pivot * block_.diagonal();
    factor_.factor(block_, direction_.head(count()));
  }

  /// Goes to the minimum for the present signs and returns true, or stops where an entry reaches 0 and drops it.
  bool step(MatrixView h, VectorView l1, Eigen::VectorXd& x, Eigen::VectorXd& downhill) {
    const auto excess = [&](Index j) { return downhill[j] - sign_[j] * l1[j]; };
    for (Index k = 0; k < count(); ++k) direction_[k] = excess(at(active_, k));
    factor_.solve(direction_.head(count()));
    double length = 1;
    Index blocked = -1;
    for (Index k = 0; k < count(); ++k) {
      const Index j = at(active_, k);
      if (sign_[j] * (x[j] + length * direction_[k]) >= 0 || l1[j] == 0) continue;
      length = std::max(0.0, -x[j] / direction_[k]);
      blocked = k;
    }
    move_.setZero();
    for (Index k = 0; k < count(); ++k) {
      const Index j = at(active_, k);
      move_[j] = length * direction_[k];
      x[j] += move_[j];
      downhill[j] -= length * excess(j);
    }
    for (Index j = 0; j < x.size() && length > 0; ++j)
      if (at(is_active_, j) == 0) downhill[j] -= h.col(j).dot(move_);
    if (blocked < 0) return true;
    x[at(active_, blocked)] = 0;
    drop(blocked);
    return false;
  }

  /// Lets in the entries that miss their conditions, worst first. Of equal columns, only the earliest enters.
  bool admit(MatrixView h, VectorView l1, double slack, const Eigen::VectorXd& downhill) {
    const auto miss = [&](Index j) { return std::abs(downhill[j]) - l1[j]; };
    entering_.clear();
    for (Index j = 0; j < downhill.size(); ++j)
      if (at(is_active_, j) == 0 && miss(j) > slack) entering_.push_back(j);
    const auto rank = [&](Index j) { return std::pair{-static_cast<float>(miss(j) / slack), j}; };
    std::sort(entering_.begin(), entering_.end(), [&](Index a, Index b) { return rank(a) < rank(b); });
    for (const Index j : entering_) {
      if (extend_factor(h, j) < spanned * h(j, j) && j != entering_.front()) {
        factor_.remove(count());
        continue;
      }
      mark(j);
      sign_[j] = downhill[j] > 0 ? 1 : -1;
    }
    return !entering_.empty();
  }

  double extend_factor(MatrixView h, Index j) {
    for (Index k = 0; k < count(); ++k) direction_[k] = h(at(active_, k), j);
    return factor_.append(direction_.head(count()), h(j, j), least_pivot * h(j, j));
  }

  void mark(Index j) {
    active_.push_back(j);
    at(is_active_, j) = 1;
  }

  void drop(Index k) {
    at(is_active_, at(active_, k)) = 0;
    active_.erase(active_.begin() + k);
    factor_.remove(k);
  }

  Cholesky factor_;
  Positions active_, entering_;
  std::vector<char> is_active_;
  Eigen::VectorX<Real> sign_, direction_, move_;
  Eigen::MatrixX<Real> block_;
};

}  // namespace foldwise::detail
