// The innermost loops of the matrix products. Eigen's general product first repacks both sides, which costs more than
// the arithmetic when one side has few columns, as it has nearly everywhere here. These read the columns where they
// lie.
#pragma once

#include <algorithm>
#include <array>
#include <cstddef>
#include <foldwise/core/types.hpp>
#include <foldwise/detail/lanes.hpp>

namespace foldwise::detail {

/// Where `N` columns start, from this row and column on. Past the matrix's last column, they repeat it.
template <std::size_t N, class Matrix>
[[nodiscard]] auto columns_from(Matrix& matrix, Index row, Index column) {
  std::array<decltype(matrix.data()), N> starts{};
  const Index stride = matrix.size() == 0 ? 0 : matrix.outerStride();  // an empty one's pointer may be null
  for (auto& start : starts) start = matrix.data() + row + std::min(column++, matrix.cols() - 1) * stride;
  return starts;
}

/// The dot products of each of the columns `a` with each of `b`, with all the sums in registers.
template <std::size_t Left, std::size_t Right>
[[nodiscard]] std::array<std::array<double, Left>, Right> dot_products(const std::array<const double*, Left>& a,
                                                                       const std::array<const double*, Right>& b,
                                                                       Index rows) {
  std::array<std::array<double, Left>, Right> result{};
  if (rows < Lanes::count) {
    for (Index i = 0; i < rows; ++i)
      for (std::size_t k = 0; k < Left * Right; ++k) result[k / Left][k % Left] += a[k % Left][i] * b[k / Left][i];
    return result;
  }
  std::array<Lanes, Left * Right> sums;
  const auto add = [&](Index row, const auto& adjust) {
#pragma GCC unroll 32
    for (std::size_t k = 0; k < Left * Right; ++k)
      sums[k].add_product(Lanes::load(a[k % Left] + row), adjust(Lanes::load(b[k / Left] + row)));
  };
  const Index odd = rows % Lanes::count;
  for (Index i = 0; i < rows - odd; i += Lanes::count) add(i, [](const Lanes& all) { return all; });
  if (odd > 0) {  // the last load overlaps the one before, and zeros cancel the rows that they share
    static constexpr auto zeros_then_ones = [] {
      std::array<double, 2 * Lanes::count> values{};
      std::fill(values.begin() + Lanes::count, values.end(), 1);
      return values;
    }();
    const Lanes is_new = Lanes::load(zeros_then_ones.data() + odd);
    add(rows - Lanes::count, [&](const Lanes& all) { return all.times(is_new); });
  }
#pragma GCC unroll 32
  for (std::size_t k = 0; k < Left * Right; ++k) result[k / Left][k % Left] = sums[k].sum();
  return result;
}

/// Adds to each of the columns `out` its own combination of the columns `a`: weights[c][k] of a[k] to out[c].
/// There are enough rows to fill the lanes.
template <std::size_t Terms, std::size_t Sums>
void add_combinations(const std::array<const double*, Terms> a,
                      const std::array<std::array<double, Terms>, Sums> weights, const std::array<double*, Sums> out,
                      Index rows) {
  const auto combined = [&](Index row) {
    std::array<Lanes, Sums> sums;
#pragma GCC unroll 32
    for (std::size_t c = 0; c < Sums; ++c) {
      sums[c] = Lanes::load(out[c] + row);
#pragma GCC unroll 32
      for (std::size_t k = 0; k < Terms; ++k) sums[c].add_product(Lanes::load(a[k] + row), Lanes::all(weights[c][k]));
    }
    return sums;
  };
  const auto store = [&](const std::array<Lanes, Sums>& sums, Index row) {
    for (std::size_t c = 0; c < Sums; ++c) sums[c].store(out[c] + row);
  };
  const auto last = combined(rows - Lanes::count);  // before the rows that it overlaps are written
  for (Index i = 0; i + Lanes::count < rows; i += Lanes::count) store(combined(i), i);
  store(last, rows - Lanes::count);
}

}  // namespace foldwise::detail
