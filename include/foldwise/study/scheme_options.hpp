#pragma once

#include <cstdint>
#include <foldwise/core/types.hpp>

namespace foldwise {

struct SchemeOptions {
  double horizon = missing;  ///< For survival.
  int folds = 5;
  int repeats = 10;
  std::uint64_t seed = 0;
};

}  // namespace foldwise
