// How raw Cq values sit among the predictors.
#pragma once

#include <foldwise/data/schema.hpp>
#include <string>

namespace foldwise {

/// By default a Cq from here on is a non-detect, as some software writes 40 for one.
inline constexpr double usual_cq_limit = 40;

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

[[nodiscard]] inline bool is_raw_cq(const Schema& schema, const std::string& name) {
  return schema.has(name) && schema.has(undetected_term(name).name);
}

/// The gene whose calibrator this column would hold, by its name; empty if none.
[[nodiscard]] inline std::string calibrated_gene(const std::string& column) {
  const std::string gene = column.substr(0, column.rfind(' '));
  return column == calibrator_name(gene) ? gene : std::string();
}

/// Whether the term is a mark of non-detects or a calibrator, which are no predictors of their own.
[[nodiscard]] inline bool serves_cq(const Schema& schema, const Term& term) {
  return marks_undetected(term) || is_raw_cq(schema, calibrated_gene(term.name));
}

/// Imputing raw Cq would fill in references, and would turn non-detects into average values.
inline void require_no_raw_cq(const Schema& schema, std::string_view user) {
  for (const Term& term : schema.terms())
    if (marks_undetected(term))
      refuse(user, ": ", quote(term.sources.front()), " is raw Cq; put NormaliseCq before it in the pipeline");
}

}  // namespace detail

}  // namespace foldwise
