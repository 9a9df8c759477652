#pragma once

#include <foldwise/core/error.hpp>
#include <ostream>
#include <string>
#include <string_view>
#include <vector>

namespace foldwise {

/// One sentence or so of a verdict. Its text names options as a message does.
struct Finding {
  Cause cause;
  std::string text;

  friend std::ostream& operator<<(std::ostream& out, const Finding& finding) {
    return out << detail::printable(finding.text);
  }
};

/// An analysis in plain words.
struct Verdict {
  std::vector<Finding> findings{};
  std::vector<Finding> worries{};

  /// The finding or the worry with this code; null if there is none.
  [[nodiscard]] const Finding* find(std::string_view code) const {
    for (const std::vector<Finding>* list : {&findings, &worries})
      for (const Finding& each : *list)
        if (each.cause.code == code) return &each;
    return nullptr;
  }

  [[nodiscard]] bool has(std::string_view code) const { return find(code) != nullptr; }

  /// Adds a worry, whose sentence is the parts: text and numbers.
  template <class... Parts>
  void worry(const Cause& cause, const Parts&... parts) {
    worries.push_back({cause, detail::concat(parts..., '.')});
  }

  friend std::ostream& operator<<(std::ostream& out, const Verdict& verdict) {
    for (const Finding& finding : verdict.findings) out << finding << '\n';
    if (!verdict.worries.empty()) out << "To worry about:\n";
    for (const Finding& worry : verdict.worries) out << "- " << worry << '\n';
    return out;
  }
};

}  // namespace foldwise
