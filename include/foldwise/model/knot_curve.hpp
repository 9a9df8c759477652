#pragma once

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <foldwise/core/types.hpp>
#include <vector>

namespace foldwise {

/// One column's part of a score, as straight lines between knots. It is level beyond the first and the last.
struct KnotCurve {
  Index column = 0;
  std::vector<double> knots{};   ///< At least two, increasing.
  std::vector<double> values{};  ///< At each knot.

  [[nodiscard]] double operator()(double x) const {
    if (x <= knots.front()) return values.front();
    if (x >= knots.back()) return values.back();
    const auto k = static_cast<std::size_t>(std::upper_bound(knots.begin(), knots.end() - 1, x) - knots.begin());
    return std::lerp(values[k - 1], values[k], (x - knots[k - 1]) / (knots[k] - knots[k - 1]));
  }
};

}  // namespace foldwise
