// What an instrument says of a well's curve. A threshold can be crossed by noise, so its call overrules the Cq.
#pragma once

#include <algorithm>
#include <cstdint>
#include <foldwise/qpcr/detail/export_columns.hpp>
#include <string>

namespace foldwise::detail {

/// From the mildest to the gravest.
enum class Call : std::uint8_t {
  none,
  noted,      ///< The Cq stands, and the instrument's words are listed.
  uncertain,  ///< The Cq may be noise, and yet the target may be there.
  not_amplified,
  excluded,
};

/// The call in a column that holds nothing else: QuantStudio's Amp Status, or the Call of LightCycler or Biomark.
[[nodiscard]] inline Call call_of(const std::string& text) {
  const std::string word = squeezed(text);
  if (word.empty() || is_among(word, "amp positive pos pdcpositive detected pass passed ok valid")) return Call::none;
  if (is_among(word, "noamp negative neg pdcnegative notdetected undetermined")) return Call::not_amplified;
  if (is_among(word, "excluded omitted")) return Call::excluded;
  // LightCycler begins an uncertain call with a question mark, and a late one with ">".
  const bool uncertain =
      word.starts_with('?') || is_among(word, "inconclusive uncertain pdcuncertain fail failed invalid");
  return uncertain ? Call::uncertain : Call::noted;
}

/// The call in a column named Status or Flag, where "negative" or any other word may describe the patient.
[[nodiscard]] inline Call call_of_status(const std::string& text) {
  const Call call = call_of(text);
  return call == Call::noted || (call == Call::not_amplified && squeezed(text) != "noamp") ? Call::none : call;
}

}  // namespace foldwise::detail
