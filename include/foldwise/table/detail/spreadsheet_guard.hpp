// A spreadsheet runs a cell such as =A1 or -cmd as a formula. An apostrophe in front keeps it text, and reading takes
// that apostrophe off again.
#pragma once

#include <cstddef>
#include <foldwise/table/detail/number_text.hpp>
#include <string>
#include <string_view>

namespace foldwise::detail {

/// Whether the text, after any blanks and apostrophes, opens as a formula does.
[[nodiscard]] inline bool opens_formula(std::string_view text) {
  const std::size_t first = text.find_first_not_of(" \t\r\n'");
  return first != std::string_view::npos && contains(std::string_view("=+-@"), text[first]);
}

/// A portal's code for a missing value keeps its apostrophe, which is part of it.
[[nodiscard]] inline bool is_guarded(std::string_view text) {
  return text.starts_with('\'') && text != "'--" && opens_formula(text);
}

[[nodiscard]] inline std::string_view unguarded(std::string_view text) { return text.substr(is_guarded(text) ? 1 : 0); }

/// A number, and a level that is only signs, such as + or ++, can do no harm and stay as they are.
[[nodiscard]] inline std::string guarded(const std::string& text) {
  const bool harmless = text == "'--" || text.find_first_not_of("+-") == std::string::npos || looks_numeric(text);
  return opens_formula(text) && !harmless ? '\'' + text : text;
}

}  // namespace foldwise::detail
