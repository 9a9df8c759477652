#pragma once

#include <algorithm>
#include <cmath>
#include <foldwise/core/data_set.hpp>
#include <foldwise/linear/linear_problem.hpp>
#include <foldwise/solver/products.hpp>
#include <optional>

namespace foldwise::detail {

/// The weighted sums of products of [x - origin, y - origin, 1] over some rows, in the lower triangle. With more rows
/// than columns they are all that LARS needs, and those of a fold are the whole less the held-out part.
class CrossProducts {
 public:
  /// One pass, about the means of a few evenly spaced rows. That is near enough to the true means to lose no digit that
  /// matters, and exact for a constant column.
  explicit CrossProducts(const RegressionData& data)
      : origin_(data.columns() + 1), sums_(Eigen::MatrixXd::Zero(data.columns() + 2, data.columns() + 2)) {
    Rows sample = sequence(std::min<Index>(data.rows(), 16));
    for (Index& row : sample) row = row * data.rows() / std::ssize(sample);
    LinearProblem few(data.subset(sample), "LARS");
    static_cast<void>(few.columns.load(sequence(data.columns())));
    origin_ << few.columns.centre(), few.mean;
    add(data, 1);
  }

  /// The sums without the rows of `part`, unless they held nearly all of some column's variation: too few digits would
  /// be left of it.
  [[nodiscard]] std::optional<CrossProducts> without(const RegressionData& part) const {
    CrossProducts rest = *this;
    rest.add(part, -1);
    if ((rest.variation() < 1e-3 * variation()).any() || rest.weight() < 1e-3 * weight()) return std::nullopt;
    return rest;
  }

  /// Tells `problem` the means and scales of these rows. Writes the columns' correlations with each other and with
  /// the problem's response; those of a constant column are 0.
  void standardize(LinearProblem& problem, Eigen::MatrixXd& gram, Eigen::VectorXd& correlation) const {
    const Index p = origin_.size() - 1;
    const Eigen::VectorXd shift = means();
    const Eigen::ArrayXd scale = (variation().max(0.0) / weight()).sqrt();
    for (Index j = 0; j < p; ++j) problem.columns.assume(j, origin_[j] + shift[j], scale[j]);
    const Eigen::VectorXd& inverse = problem.columns.inverse_scale();
    gram.resize(p, p);
    for (Index j = 0; j < p; ++j)
      gram.col(j).tail(p - j) = (sums_.col(j).segment(j, p - j) / weight() - shift[j] * shift.segment(j, p - j))
                                    .cwiseProduct(inverse[j] * inverse.tail(p - j));
    mirror(gram);
    correlation =
        (sums_.row(p).head(p).transpose() / weight() - shift[p] * shift.head(p)).cwiseProduct(inverse / problem.scale);
    if (problem.response.isZero(0)) correlation.setZero();
  }

 private:
  [[nodiscard]] double weight() const { return sums_(origin_.size(), origin_.size()); }
  [[nodiscard]] Eigen::VectorXd means() const {
    return sums_.row(origin_.size()).head(origin_.size()).transpose() / weight();
  }
  [[nodiscard]] Eigen::ArrayXd variation() const {
    return sums_.diagonal().head(origin_.size()).array() - weight() * means().array().square();
  }

  void add(const RegressionData& data, double sign) {
    const Index p = data.columns();
    const Predictors& x = data.predictors();
    const Eigen::VectorXd y = data.outcome().response() - LinearScore::offset_of(x, x.has_offset());
    Eigen::MatrixXd block(std::min(gram_block_rows, data.rows()), p + 2);
    for (Index first = 0; first < data.rows(); first += gram_block_rows) {
      const Index rows = std::min(gram_block_rows, data.rows() - first);
      auto part = block.topRows(rows);
      part.col(p + 1) = data.weight().segment(first, rows).cwiseSqrt();
      part.col(p) = y.segment(first, rows);
      for (Index j = 0; j <= p; ++j) {
        if (j < p) x.copy_rows(j, first, rows, part.col(j).data());
        part.col(j).array() = (part.col(j).array() - origin_[j]) * part.col(p + 1).array();
      }
      add_gram(part, sums_, sign);
    }
  }

  Eigen::VectorXd origin_;
  Eigen::MatrixXd sums_;
};

}  // namespace foldwise::detail
