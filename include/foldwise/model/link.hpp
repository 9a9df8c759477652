#pragma once

#include <array>
#include <cmath>
#include <cstdint>
#include <string_view>

namespace foldwise {

/// What a model's score means.
enum class Link : std::uint8_t {
  identity,    ///< The outcome's mean.
  log,         ///< The logarithm of its mean.
  logit,       ///< The log odds of a case.
  log_hazard,  ///< The logarithm of the factor on a baseline hazard.
};

/// As a model file spells them, in the order of `Link`.
inline constexpr std::array<std::string_view, 4> link_names{"identity", "log", "logit", "log_hazard"};

/// The mean of the outcome at this score; for a hazard, its ratio to the baseline.
[[nodiscard]] inline double inverse_link(Link link, double score) {
  if (link == Link::identity) return score;
  return link == Link::logit ? 1 / (1 + std::exp(-score)) : std::exp(score);
}

}  // namespace foldwise
