#pragma once

#include <cmath>
#include <foldwise/core/types.hpp>
#include <limits>

namespace foldwise::detail {

/// The weighted mean and standard deviation (divisor: the total weight) of at least one value.
struct Moments {
  double mean;
  double scale;  ///< 0 if the values are constant up to rounding.

  /// `weight` sums to `total`. Summing differences from the first value keeps the mean of a constant exact.
  Moments(VectorView values, VectorView weight, double total = 1)
      : mean(values[0] + (weight.array() * (values.array() - values[0])).sum() / total),
        scale(std::sqrt((weight.array() * (values.array() - mean).square()).sum() / total)) {
    if (!beyond_rounding(scale, mean)) scale = 0;
  }

  [[nodiscard]] static bool beyond_rounding(double deviation, double centre) {
    return deviation > 4 * std::numeric_limits<double>::epsilon() * std::abs(centre);
  }
};

}  // namespace foldwise::detail
