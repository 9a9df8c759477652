#pragma once

#include <foldwise/core/estimate.hpp>
#include <ostream>
#include <string>
#include <vector>

namespace foldwise {

/// A figure, or a difference of two, with its bootstrap interval.
struct ConfidenceInterval {
  std::string name{};
  Estimate estimate = missing;
  Interval ends{missing, missing};
  Estimate standard_error = missing;
  double level = 0.95;
  std::string method{};                 ///< Such as "1000 draws of 95 rows".
  std::vector<std::string> cautions{};  ///< Why it may cover less often than its level says.

  /// These three throw an `Error` with the reason if there is no such number.
  [[nodiscard]] double value() const { return estimate.value(); }
  [[nodiscard]] double lower() const { return ends.lower.value(); }
  [[nodiscard]] double upper() const { return ends.upper.value(); }

  [[nodiscard]] bool has_ends() const { return ends.lower.has_value(); }

  /// Such as "0.712 (95% interval 0.61 to 0.802)".
  [[nodiscard]] std::string summary() const {
    using detail::significant;
    if (!estimate.has_value()) return "undefined: " + estimate.reason();
    if (!has_ends()) return detail::concat(significant(value(), 3), " (no interval: ", ends.lower.reason(), ')');
    return detail::concat(significant(value(), 3), " (", 100 * level, "% interval ", significant(lower(), 3), " to ",
                          significant(upper(), 3), ')');
  }

  friend std::ostream& operator<<(std::ostream& out, const ConfidenceInterval& interval) {
    out << interval.name << ": " << interval.summary() << (interval.has_ends() ? ", from " + interval.method : "")
        << '\n';
    for (const std::string& caution : interval.cautions) out << "Note: " << caution << ".\n";
    return out;
  }
};

}  // namespace foldwise
