#pragma once

#include <bit>
#include <cmath>
#include <cstdint>
#include <foldwise/core/mix_seeds.hpp>
#include <foldwise/core/types.hpp>
#include <iterator>
#include <numbers>
#include <random>
#include <utility>

namespace foldwise {

/// Draws that are the same everywhere. The standard fixes its engines' output, but not its shuffle or distributions.
class Random {
 public:
  explicit Random(std::uint64_t seed) : engine_(seed) {}

  /// Uniform on 0, ..., count - 1, for count >= 1. Rejection leaves no bias.
  [[nodiscard]] Index below(Index count) {
    const auto limit = static_cast<std::uint64_t>(count);
    const std::uint64_t mask = std::bit_ceil(limit) - 1;
    std::uint64_t draw = engine_() & mask;
    while (draw >= limit) draw = engine_() & mask;
    return static_cast<Index>(draw);
  }

  /// Uniform on the open interval (0, 1).
  [[nodiscard]] double uniform() { return (static_cast<double>(engine_() >> 12U) + 0.5) * 0x1p-52; }

  /// Standard normal, by Box and Muller. Its last bits depend on the platform's log and cos.
  [[nodiscard]] double normal() {
    const double radius = std::sqrt(-2 * std::log(uniform()));
    return radius * std::cos(2 * std::numbers::pi * uniform());
  }

  /// Fisher and Yates.
  template <class Container>
  void shuffle(Container& items) {
    for (Index i = std::ssize(items) - 1; i > 0; --i) std::swap(items.begin()[i], items.begin()[below(i + 1)]);
  }

 private:
  std::mt19937_64 engine_;
};

}  // namespace foldwise
