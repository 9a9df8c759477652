#pragma once

#include <cmath>
#include <foldwise/core/error.hpp>
#include <foldwise/data/schema.hpp>
#include <optional>

namespace foldwise::detail {

/// Refuses values of a categorical `term` that name none of its levels. They lie `step` apart, from `values` on.
inline void require_indicators(const Term& term, const double* values, Index step, std::optional<Index> row = {}) {
  Index zeros = 0;
  Index ones = 0;
  Index gaps = 0;
  for (Index k = 0; k < term.width(); ++k) {
    zeros += values[k * step] == 0 ? 1 : 0;
    ones += values[k * step] == 1 ? 1 : 0;
    gaps += std::isnan(values[k * step]) ? 1 : 0;
  }
  if ((zeros + ones == term.width() && ones <= 1) || gaps == term.width()) return;
  auto given = filled<double>(term.width());
  for (Index k = 0; k < term.width(); ++k) at(given, k) = values[k * step];
  refuse({"not_indicators", term.name, row}, "the categorical term ", quote(term.name), " is given as ", listed(given),
         row ? concat(" in row ", *row) : "", "; give it a column for each level but ", quote(term.levels.front()),
         ", with 1 for the row's level and 0 for the others, or NaN in all if it is missing");
}

}  // namespace foldwise::detail
