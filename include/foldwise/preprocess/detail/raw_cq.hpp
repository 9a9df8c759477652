#pragma once

#include <foldwise/data/schema.hpp>
#include <string_view>

namespace foldwise::detail {

/// Imputing raw Cq would fill in references, and would turn non-detects into average values.
inline void require_no_raw_cq(const Schema& schema, std::string_view user) {
  for (const Term& term : schema.terms())
    if (schema.undetected_mark(term.name))
      refuse({"raw_cq", term.name}, user, ": ", quote(term.name),
             " is raw Cq; put NormaliseCq before it in the pipeline");
}

}  // namespace foldwise::detail
