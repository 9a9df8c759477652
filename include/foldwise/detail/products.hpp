// The matrix products that the solvers spend their time in: those with few columns on one side.
#pragma once

#include <algorithm>
#include <array>
#include <foldwise/core/detail/large_matrix.hpp>
#include <foldwise/core/types.hpp>
#include <foldwise/detail/product_tiles.hpp>

namespace foldwise::detail {

/// Rows to make and multiply at a time, so that they stay in cache. A power of 2 would make columns collide there.
inline constexpr Index gram_block_rows = 248;

/// The side of the largest square tile that fits in the registers: AVX-512 has 32, and its forerunners 16.
inline constexpr Index tile_side = Lanes::count >= 8 ? 5 : 3;

/// out += sign a'b, `Right` columns at a time; if `lower`, only on and below the diagonal.
template <Index Right = tile_side>
void add_cross_product(MatrixView a, MatrixView b, double sign, bool lower, MatrixRef out) {
  const Index strip_rows = b.cols() > Right ? 512 : a.rows();  // to stay in cache, if they are read again
  for (Index first = 0; first < a.rows(); first += strip_rows) {
    for (Index i = 0; i < a.cols(); i += tile_side) {
      for (Index j = 0; j < b.cols() && !(lower && j > i); j += Right) {
        const auto tile = dot_products(columns_from<tile_side>(a, first, i), columns_from<Right>(b, first, j),
                                       std::min(strip_rows, a.rows() - first));
        for (Index c = 0; c < Right && j + c < b.cols(); ++c)
          for (Index r = 0; r < tile_side; ++r)
            if (i + r < a.cols() && !(lower && i + r < j + c)) out(i + r, j + c) += sign * at(at(tile, c), r);
      }
    }
  }
}

/// The lower triangle of out += a'a.
inline void add_gram(MatrixView a, MatrixRef out) { add_cross_product(a, a, 1, true, out); }

/// out = a'v.
inline void find_dots(MatrixView a, const double* v, double* out) {
  for (Index j = 0; j < a.cols(); j += 5) {
    const auto dots = dot_products(columns_from<5>(a, 0, j), std::array{v}, a.rows()).front();
    for (Index k = 0; k < 5 && j + k < a.cols(); ++k) out[j + k] = at(dots, k);
  }
}

inline void transpose_times(MatrixView a, VectorView v, VectorRef out) { find_dots(a, v.data(), out.data()); }

/// out = a'b.
template <Index Right = tile_side>
void cross_product(MatrixView a, MatrixView b, MatrixRef out) {
  out.setZero();
  add_cross_product<Right>(a, b, 1, false, out);
}

/// out += a weights, for `Count` columns of each in one pass. Columns of `a` whose weights are all 0 are not read.
template <std::size_t Count>
void add_times(MatrixView a, const std::array<const double*, Count>& weights, const std::array<double*, Count>& out) {
  if (a.rows() < 2 * Lanes::count) {
    for (std::size_t c = 0; c < Count; ++c)
      for (Index i = 0; i < a.rows(); ++i) {
        double sum = out[c][i];
        for (Index j = 0; j < a.cols(); ++j) sum += a(i, j) * weights[c][j];
        out[c][i] = sum;
      }
    return;
  }
  constexpr std::size_t terms = 5;
  for (Index j = 0; j < a.cols();) {
    std::array<const double*, terms> columns{};
    std::array<std::array<double, terms>, Count> their_weights{};
    std::size_t found = 0;
    for (; found < terms && j < a.cols(); ++j) {
      columns[found] = a.data() + j * a.outerStride();
      bool used = false;
      for (std::size_t c = 0; c < Count; ++c) used |= (their_weights[c][found] = weights[c][j]) != 0;
      found += used ? 1 : 0;
    }
    if (found == 0) return;
    for (; found < terms; ++found) columns[found] = columns[0];
    add_combinations(columns, their_weights, out, a.rows());
  }
}

/// out = a v.
inline void times(MatrixView a, VectorView v, VectorRef out) {
  out.setZero();
  add_times<1>(a, {v.data()}, {out.data()});
}

/// Makes room for `columns` columns, keeping the first `used`.
inline void reserve_columns(Eigen::MatrixXd& matrix, Index rows, Index used, Index columns, Index most) {
  if (columns <= matrix.cols() && rows == matrix.rows()) return;
  // Room to spare is only address space until it is written.
  const Index ample = std::min({rows, Index{1024}, 100'000'000 / std::max<Index>(1, rows)});
  Eigen::MatrixXd larger = large_matrix(rows, std::min(most, std::max(2 * columns, ample)));
  std::copy_n(matrix.data(), used * rows, larger.data());
  matrix.swap(larger);
}

/// Copies the lower triangle to the upper.
inline void mirror(MatrixRef square) {
  for (Index j = 1; j < square.cols(); ++j)
    for (Index i = 0; i < j; ++i) square(i, j) = square(j, i);
}

}  // namespace foldwise::detail
