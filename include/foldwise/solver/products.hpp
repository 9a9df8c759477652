// The matrix products that the solvers spend their time in, each instantiated once.
#pragma once

#include <algorithm>
#include <foldwise/core/types.hpp>

namespace foldwise::detail {

/// Rows to make and multiply at a time, so that they stay in cache. A power of 2 would make columns collide there.
inline constexpr Index gram_block_rows = 248;

/// The lower triangle of out += sign a'a.
inline void add_gram(MatrixView a, MatrixRef out, double sign = 1) {
  out.selfadjointView<Eigen::Lower>().rankUpdate(a.transpose(), sign);
}

/// out = a'b. A general product first repacks all of `a`, which does not pay for a few columns of `b`. Then `a` is
/// taken in strips that stay in cache while each of them passes.
inline void cross_product(MatrixView a, MatrixView b, MatrixRef out) {
  if (b.cols() > 12) {
    out.noalias() = a.transpose() * b;
    return;
  }
  constexpr Index strip_rows = 512;
  constexpr Index strip_columns = 8;
  out.setZero();
  for (Index i = 0; i < a.rows(); i += strip_rows) {
    const Index rows = std::min(strip_rows, a.rows() - i);
    for (Index j = 0; j < a.cols(); j += strip_columns) {
      const Index columns = std::min(strip_columns, a.cols() - j);
      for (Index k = 0; k < b.cols(); ++k)
        out.col(k).segment(j, columns).noalias() +=
            a.block(i, j, rows, columns).transpose() * b.col(k).segment(i, rows);
    }
  }
}

/// out += a b.
inline void add_product(MatrixView a, MatrixView b, MatrixRef out) { out.noalias() += a * b; }

/// out = a'v.
inline void transpose_times(MatrixView a, VectorView v, VectorRef out) { out.noalias() = a.transpose() * v; }

/// out = a v.
inline void times(MatrixView a, VectorView v, VectorRef out) { out.noalias() = a * v; }

/// Makes room for `columns` columns, keeping the first `used`.
inline void reserve_columns(Eigen::MatrixXd& matrix, Index rows, Index used, Index columns, Index most) {
  if (columns <= matrix.cols() && rows == matrix.rows()) return;
  // Room for as many columns as rows is only address space until it is written.
  Eigen::MatrixXd larger(rows, std::min(most, std::max(2 * columns, std::min<Index>(rows, 1024))));
  if (used > 0) larger.leftCols(used) = matrix.leftCols(used);
  matrix.swap(larger);
}

/// Copies the lower triangle to the upper.
inline void mirror(MatrixRef square) {
  for (Index j = 1; j < square.cols(); ++j) square.col(j).head(j) = square.row(j).head(j).transpose();
}

}  // namespace foldwise::detail
