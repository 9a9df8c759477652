// How raw Cq values sit among the predictors.
#pragma once

#include <foldwise/core/schema.hpp>
#include <string>

namespace foldwise {

/// The term that is 1 where `gene` was run and not detected. The gene's own column is then missing, as it is where the
/// gene was not run.
[[nodiscard]] inline Term undetected_term(const std::string& gene) {
  return {.name = gene + " undetected", .sources = {gene}};
}

/// The column with the calibrator's Cq of `gene`, on the plate where the row's was measured.
[[nodiscard]] inline std::string calibrator_name(const std::string& gene) { return gene + " calibrator"; }

namespace detail {

[[nodiscard]] inline bool marks_undetected(const Term& term) {
  return term.sources.size() == 1 && term == undetected_term(term.sources.front());
}

}  // namespace detail

}  // namespace foldwise
