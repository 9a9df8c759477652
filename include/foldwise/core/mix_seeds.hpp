#pragma once

#include <cstdint>
#include <initializer_list>

namespace foldwise {

/// One seed from several, by the SplitMix64 finaliser. The order of the parts matters.
[[nodiscard]] constexpr std::uint64_t mix_seeds(std::initializer_list<std::uint64_t> parts) {
  std::uint64_t state = 0;
  for (const std::uint64_t part : parts) {
    state = (state ^ part) + 0x9E3779B97F4A7C15U;
    state = (state ^ (state >> 30U)) * 0xBF58476D1CE4E5B9U;
    state = (state ^ (state >> 27U)) * 0x94D049BB133111EBU;
    state ^= state >> 31U;
  }
  return state;
}

}  // namespace foldwise
