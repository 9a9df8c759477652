#pragma once

#include <cstdint>
#include <ostream>
#include <string_view>

namespace foldwise {

/// How a fit ended, from best to worst.
enum class FitStatus : std::uint8_t {
  converged,
  infinite_coefficient,  ///< The likelihood is monotone in some term. Scores still rank rows.
  unsettled,             ///< A search for the model went round in circles. The model is one that it visited.
  not_converged,
  not_estimable,  ///< More coefficients than the data can support.
};

/// A fold whose model is not usable counts as failed.
[[nodiscard]] constexpr bool usable(FitStatus status) {
  return status != FitStatus::not_converged && status != FitStatus::not_estimable;
}

[[nodiscard]] constexpr std::string_view describe(FitStatus status) {
  switch (status) {
    case FitStatus::converged: return "converged";
    case FitStatus::infinite_coefficient: return "a coefficient tends to infinity";
    case FitStatus::unsettled: return "the search for the model did not settle";
    case FitStatus::not_converged: return "the fit did not converge";
    case FitStatus::not_estimable: break;
  }
  return "not estimable: more coefficients than events";
}

inline std::ostream& operator<<(std::ostream& out, FitStatus status) { return out << describe(status); }

}  // namespace foldwise
