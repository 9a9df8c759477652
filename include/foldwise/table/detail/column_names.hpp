// What a column's name says about it.
#pragma once

#include <algorithm>
#include <array>
#include <foldwise/core/detail/text.hpp>
#include <foldwise/core/types.hpp>
#include <string>
#include <string_view>

namespace foldwise::detail {

[[nodiscard]] inline bool named_as_identifier(const std::string& header) {
  constexpr std::array<std::string_view, 14> names{"id",        "usubjid",   "pid",      "mrn",       "barcode",
                                                   "patient",   "subject",   "sample",   "row",       "index",
                                                   "patientid", "subjectid", "sampleid", "unnamed: 0"};
  const std::string name = lower_case(header);
  return contains(names, name) || name.ends_with("_id") || name.ends_with(" id") || name.ends_with(".id");
}

}  // namespace foldwise::detail
