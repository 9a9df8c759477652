#pragma once

#include <cstdint>
#include <optional>
#include <vector>

namespace foldwise {

/// How strategies are compared.
struct SchemeOptions {
  std::vector<double> horizons{};  ///< Times, for a family that has them. The first ranks the strategies.
  std::optional<int> folds{};      ///< If not given: 5, or as many as the batches if there are fewer.
  /// If not given: 10 up to 2,000 rows, falling to 1 past 10,000, where the choice of folds no longer matters.
  std::optional<int> repeats{};
  std::uint64_t seed = 0;
};

}  // namespace foldwise
