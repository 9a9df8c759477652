// Numbers and lists as text. Nothing here depends on the host's locale.
#pragma once

#include <algorithm>
#include <array>
#include <charconv>
#include <cmath>
#include <cstddef>
#include <string>
#include <string_view>
#include <type_traits>
#include <vector>

namespace foldwise::detail {

template <class Number, class... Format>
[[nodiscard]] std::string digits(Number value, Format... format) {
  std::array<char, 64> buffer{};
  return {buffer.data(), std::to_chars(buffer.data(), buffer.data() + buffer.size(), value, format...).ptr};
}

/// Thousands and millions are written out, whatever digits that takes.
[[nodiscard]] inline std::string significant(double value, int count = 4) {
  const std::string text = digits(value, std::chars_format::general, count);
  return std::abs(value) < 1e7 && text.find("e+") != std::string::npos ? digits(value, std::chars_format::fixed, 0)
                                                                       : text;
}

[[nodiscard]] inline std::string fixed(double value, int decimals = 3) {
  return std::abs(value) < 1e9 ? digits(value, std::chars_format::fixed, decimals) : significant(value);
}

template <class Part>
void append(std::string& text, const Part& part) {
  if constexpr (std::is_floating_point_v<Part>) {
    text += significant(part, 10);
  } else if constexpr (std::is_integral_v<Part> && !std::is_same_v<Part, char>) {
    text += digits(part);
  } else {
    text += part;
  }
}

template <class... Parts>
[[nodiscard]] std::string concat(const Parts&... parts) {
  std::string text;
  (append(text, parts), ...);
  return text;
}

/// "1 fold", "2 folds".
template <class Count>
[[nodiscard]] std::string counted(Count count, std::string_view one, std::string_view many = {}) {
  if (count == 1) return concat("1 ", one);
  return many.empty() ? concat(count, ' ', one, 's') : concat(count, ' ', many);
}

[[nodiscard]] constexpr bool continues_utf8_character(char byte) {
  return (static_cast<unsigned char>(byte) & 0xC0U) == 0x80U;
}

/// Users' text on one line, with no control characters for a terminal to act on.
[[nodiscard]] inline std::string printable(std::string_view text) {
  std::string result(text);
  std::replace_if(result.begin(), result.end(), [](unsigned char c) { return c < 0x20 || c == 0x7F; }, ' ');
  return result;
}

/// Users' text in a message: quoted, and cut short if long.
[[nodiscard]] inline std::string quote(std::string_view text) {
  std::size_t length = std::min<std::size_t>(text.size(), 60);
  while (length > 0 && length < text.size() && continues_utf8_character(text[length])) --length;
  return concat('"', printable(text.substr(0, length)), length < text.size() ? "...\"" : "\"");
}

/// "a, b, c and 7 more".
template <class Item>
[[nodiscard]] std::string listed(const std::vector<Item>& items, std::size_t most = 12) {
  std::string text;
  for (std::size_t i = 0; i < std::min(most, items.size()); ++i) text += concat(i == 0 ? "" : ", ", items[i]);
  if (items.size() > most) text += concat(" and ", items.size() - most, " more");
  return printable(text);
}

/// Folds ASCII letters only; other bytes pass through.
[[nodiscard]] inline std::string lower_case(std::string_view text) {
  std::string result(text);
  for (char& c : result)
    if (c >= 'A' && c <= 'Z') c = static_cast<char>(c - 'A' + 'a');
  return result;
}

}  // namespace foldwise::detail
