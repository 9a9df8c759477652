// Messages name an option as C++ spells it, between backticks. A front end may spell it its own way.
#pragma once

#include <algorithm>
#include <cstddef>
#include <functional>
#include <string>
#include <string_view>
#include <vector>

namespace foldwise {

/// A front end's word for an option, such as a flag for "drop_incomplete". Empty leaves the library's.
using Spelling = std::function<std::string(const std::string& option)>;

/// A message or a finding, with its options in the words of a front end.
[[nodiscard]] inline std::string respell(std::string_view text, const Spelling& spelling) {
  std::string result;
  for (std::size_t open = text.find('`'); spelling && open != std::string_view::npos; open = text.find('`')) {
    const std::size_t close = text.find_first_not_of("abcdefghijklmnopqrstuvwxyz_", open + 1);
    const bool option = close != std::string_view::npos && close > open + 1 && text[close] == '`';
    const std::size_t end = option ? close + 1 : open + 1;
    const std::string word = option ? spelling(std::string(text.substr(open + 1, close - open - 1))) : "";
    result.append(text.substr(0, word.empty() ? end : open)).append(word);
    text.remove_prefix(end);
  }
  return result.append(text);
}

/// The options that a message or a finding names, each once.
[[nodiscard]] inline std::vector<std::string> options_in(std::string_view text) {
  std::vector<std::string> options;
  static_cast<void>(respell(text, [&](const std::string& option) {
    if (std::find(options.begin(), options.end(), option) == options.end()) options.push_back(option);
    return std::string();
  }));
  return options;
}

}  // namespace foldwise
