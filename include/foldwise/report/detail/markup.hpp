#pragma once

#include <cstddef>
#include <foldwise/core/detail/text.hpp>
#include <foldwise/core/types.hpp>
#include <string>
#include <string_view>

namespace foldwise::detail {

/// Text for HTML or SVG, in an element or a quoted attribute. Whatever it holds stays text.
[[nodiscard]] inline std::string escaped(std::string_view text) {
  std::string result;
  for (const char c : text) {
    const bool control = static_cast<unsigned char>(c) < 0x20 && c != '\n';
    if (contains(std::string_view("&<>\"'"), c)) {
      result += concat("&#", static_cast<int>(c), ';');
    } else {
      result += control ? ' ' : c;
    }
  }
  return result;
}

/// Text for the body of a data URL in a double-quoted attribute.
[[nodiscard]] inline std::string percent_encoded(std::string_view text) {
  std::string result;
  for (const char c : text) {
    const auto byte = static_cast<unsigned char>(c);
    const bool plain = byte >= 0x20 && byte < 0x7F && !contains(std::string_view("%#&\"<>?"), c);
    result += plain ? std::string(1, c) : concat(byte < 16 ? "%0" : "%", digits(static_cast<unsigned>(byte), 16));
  }
  return result;
}

/// At most `length` characters, with an ellipsis if it was longer.
[[nodiscard]] inline std::string shortened(const std::string& text, std::size_t length) {
  std::size_t characters = 0;
  std::size_t cut = 0;
  for (std::size_t i = 0; i < text.size(); ++i)
    if (!continues_utf8_character(text[i]) && ++characters == length) cut = i;
  return characters <= length ? text : text.substr(0, cut) + "\xE2\x80\xA6";
}

/// An upper estimate of a label's width in a 12-pixel sans-serif font, since there is no font to ask.
[[nodiscard]] inline double label_width(std::string_view text) {
  double width = 0;
  for (const char c : text) {
    if (continues_utf8_character(c)) continue;
    if (contains(std::string_view("iljtfr.,:;()'|! -"), c)) {
      width += 4.8;
    } else {
      width += contains(std::string_view("mwMW%@"), c) || static_cast<unsigned char>(c) > 0x7F
                   ? 12
                   : (c >= '<' && c <= 'Z' ? 9.6 : 7.7);
    }
  }
  return width;
}

}  // namespace foldwise::detail
