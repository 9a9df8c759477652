// The two ways in which LARS sees its columns. Each holds a working set, whose first slots are the active columns.
#pragma once

#include <algorithm>
#include <cmath>
#include <foldwise/core/detail/sort.hpp>
#include <foldwise/detail/products.hpp>
#include <foldwise/detail/screen.hpp>
#include <foldwise/regression/detail/cross_products.hpp>
#include <foldwise/regression/detail/linear_problem.hpp>
#include <iterator>
#include <utility>

namespace foldwise::detail {

struct LarsSlots {
  Rows column;
  Eigen::VectorXd correlation;  ///< With the residual.
  Eigen::VectorXd slope;        ///< By how much that falls as lambda falls by 1. Only for the inactive slots.

  [[nodiscard]] Index size() const { return std::ssize(column); }

  void swap_slots(Index a, Index b) {
    std::swap(at(column, a), at(column, b));
    std::swap(correlation[a], correlation[b]);
    std::swap(slope[a], slope[b]);
  }
};

/// For tall data: every column, through the correlation matrix.
template <class Real = double>
class GramColumns : public LarsSlots {
 public:
  GramColumns(LinearProblem& problem, const CrossProducts<>& products) {
    products.standardize(problem, gram_, correlation);
    column = sequence(gram_.cols());
    slope.setZero(size());
  }

  void swap(Index a, Index b) {
    swap_slots(a, b);
    gram_.col(a).swap(gram_.col(b));
    gram_.row(a).swap(gram_.row(b));
  }

  /// The correlations of `slot` with the first `out.size()` slots.
  void cross(Index slot, VectorRef out) const { out = gram_.col(slot).head(out.size()); }

  /// Finds the slopes, as the active coefficients move in `direction`.
  void aim(VectorView direction) {
    const Index active = direction.size();
    transpose_times(gram_.topRightCorner(active, size() - active), direction, slope.tail(size() - active));
  }

  void advance(double length, Index active) {
    correlation.tail(size() - active) -= length * slope.tail(size() - active);
  }

  /// No column is outside the working set.
  static bool admit(double /*length*/, double /*lambda*/) { return false; }
  static void trim(Index /*active*/, double /*lambda*/) {}

 private:
  Eigen::MatrixX<Real> gram_;
};

/// For wide data: the columns that are active or near to it. A screen proves that the others do not enter.
template <class Real = double>
class ScreenedColumns : public LarsSlots {
 public:
  ScreenedColumns(LinearProblem& problem, const Positions& kept)
      : source_(problem.columns),
        screen_(source_),
        outside_((source_.inverse_scale().array() > 0).template cast<Real>()),
        z_(source_.rows(), 0),
        residual_(source_.share().cwiseProduct(problem.response)),
        image_(Eigen::VectorXd::Zero(source_.rows())),
        first_norm_(residual_.norm()) {
    load(kept);
  }

  void swap(Index a, Index b) {
    swap_slots(a, b);
    z_.col(a).swap(z_.col(b));
  }

  void cross(Index slot, VectorRef out) {
    work_ = source_.share().cwiseProduct(z_.col(slot));
    transpose_times(z_.leftCols(out.size()), work_, out);
  }

  void aim(VectorView direction) {
    const Index active = direction.size();
    times(z_.leftCols(active), direction, image_);
    image_.array() *= source_.share().array();
    transpose_times(z_.middleCols(active, size() - active), image_, slope.segment(active, size() - active));
  }

  void advance(double length, Index active) {
    correlation.segment(active, size() - active) -= length * slope.segment(active, size() - active);
    residual_ -= length * image_;
  }

  /// Admits the outside columns whose correlation may pass `lambda` by the end of a step of this `length`, and those
  /// not far behind. Correlations are linear along a step, so one that is within bounds at both ends is so between
  /// them. Returns true if there were too many to take at once, so that the caller must shorten its step and ask again.
  bool admit(double length, double lambda) {
    work_ = residual_ - length * image_;
    if (work_.norm() <= 1e-12 * first_norm_)
      return false;  // a perfect fit: every correlation falls in step with lambda
    const double error = screen_.estimate(work_, outside_, lambda, steepness_);
    steepness_.array() = (steepness_.array().abs() + error) * outside_.array();
    const double steepest = steepness_.maxCoeff();
    if (!(steepest > 0.97 * lambda)) return false;
    Positions steep;
    for (Index j = 0; j < steepness_.size(); ++j)
      if (steepness_[j] > 0.92 * lambda) steep.push_back(j);
    constexpr Index most = 128;
    bool again = false;
    if (std::ssize(steep) > most && steepest > 2 * error) {  // where floats cannot tell them apart, all must come
      sort_by(steep, [&](Index j) { return -steepness_[j]; });
      again = steepness_[at(steep, most)] > lambda;
      steep.resize(most);
    }
    load(steep);
    return again;
  }

  /// Lets go of the inactive columns that have fallen well below `lambda`.
  void trim(Index active, double lambda) {
    for (Index slot = size() - 1; slot >= active; --slot) {
      if (std::abs(correlation[slot]) >= 0.75 * lambda) continue;
      outside_[at(column, slot)] = source_.inverse_scale()[at(column, slot)] > 0 ? 1 : 0;
      swap(slot, size() - 1);
      column.pop_back();
    }
  }

 private:
  void load(const Positions& columns) {
    const Index first = size();
    const Index count = std::ssize(columns);
    reserve_columns(z_, z_.rows(), first, first + count, source_.columns());
    correlation.conservativeResize(z_.cols());
    slope.conservativeResize(z_.cols());
    for (const Index j : columns) {
      source_.load(j, z_.col(size()));
      column.push_back(j);
      outside_[j] = 0;
    }
    transpose_times(z_.middleCols(first, count), residual_, correlation.segment(first, count));
    transpose_times(z_.middleCols(first, count), image_, slope.segment(first, count));
  }

  Standardizer& source_;
  Screen<> screen_;
  Eigen::VectorX<Real> outside_;  ///< 1 for a column that varies and is not in the working set.
  Eigen::MatrixX<Real> z_;
  Eigen::VectorX<Real> residual_, image_;  ///< Both times each row's share of the weight.
  Eigen::VectorX<Real> work_, steepness_;
  double first_norm_;
};

}  // namespace foldwise::detail
