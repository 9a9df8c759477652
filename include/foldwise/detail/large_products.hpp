// Eigen's general products, for large results. They are slow to compile, so each is instantiated here, once.
#pragma once

#include <foldwise/core/types.hpp>

namespace foldwise::detail {

/// out += a b.
template <class = void>
void add_product(MatrixView a, MatrixView b, MatrixRef out) {
  out.noalias() += a * b;
}

/// The lower triangle of out += sign a a'.
template <class = void>
void add_outer_products(MatrixView a, MatrixRef out, double sign = 1) {
  out.selfadjointView<Eigen::Lower>().rankUpdate(a, sign);
}

}  // namespace foldwise::detail
