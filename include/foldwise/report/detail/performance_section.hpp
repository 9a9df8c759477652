#pragma once

#include <foldwise/document/detail/wording.hpp>
#include <foldwise/study/verdict.hpp>

namespace foldwise::detail {

template <class Data>
[[nodiscard]] Section performance_section(const Analysis<Data>& analysis) {
  Section section{
      "On held-out rows",
      {analysis.options.choose.empty()
           ? "These predictions are nested: each comes from a model that was chosen and fitted without that row."
           : "These predictions are from the cross-validation of the strategy that you chose."}};
  if (analysis.permutation) section.listing = text_of(*analysis.permutation);
  if (analysis.added_value) section.listing = text_of(*analysis.added_value);
  FamilyOf<Data>::add_performance(analysis, analysis.held_out(), "", section);
  return section;
}

}  // namespace foldwise::detail
