#pragma once

#include <foldwise/document/section.hpp>
#include <sstream>
#include <string>
#include <string_view>
#include <utility>

namespace foldwise::detail {

[[nodiscard]] inline double or_missing(const Estimate& estimate) { return estimate.value_or(missing); }

/// What `<<` prints, without its last line break.
template <class T>
[[nodiscard]] std::string text_of(const T& value) {
  std::ostringstream out;
  out << value;
  std::string text = std::move(out).str();
  if (text.ends_with('\n')) text.pop_back();
  return text;
}

[[nodiscard]] inline std::string capitalized(std::string_view given) {
  std::string text(given);
  if (!text.empty() && text.front() >= 'a' && text.front() <= 'z')
    text.front() = static_cast<char>(text.front() - 'a' + 'A');
  return text;
}

[[nodiscard]] inline std::string sentence(const std::string& text) { return capitalized(text) + '.'; }

}  // namespace foldwise::detail
