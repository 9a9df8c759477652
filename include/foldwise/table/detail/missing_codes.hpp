// What stands for a missing value, beyond the usual empty cell and NA.
#pragma once

#include <algorithm>
#include <array>
#include <cmath>
#include <foldwise/table/detail/number_text.hpp>
#include <string>
#include <string_view>
#include <vector>

namespace foldwise::detail {

/// The codes of the GDC, of TCGA's clinical files and of cBioPortal, in any letter case.
[[nodiscard]] inline bool is_portal_code(std::string_view text) {
  constexpr std::array<std::string_view, 11> words{
      "unknown",       "not available", "not reported", "not applicable", "not evaluated", "not allowed to collect",
      "not collected", "discrepancy",   "pending",      "completed",      "missing"};
  constexpr std::size_t clear_without_brackets = 3;
  if (text == "'--" || text == "--") return true;
  if (text.size() < 7 || text.size() > 24 || text.back() < 'A') return false;
  const bool brackets = text.starts_with('[') && text.ends_with(']');
  const auto found =
      std::find(words.begin(), words.end(), lower_case(brackets ? text.substr(1, text.size() - 2) : text));
  return found < words.begin() + (brackets ? words.size() : clear_without_brackets);
}

/// A user's own codes. A number matches however it is written.
class MissingCodes {
 public:
  void add(const std::string& code) {
    words_.push_back(lower_case(code));
    numbers_.push_back(plain_number(code, '.'));
  }

  [[nodiscard]] bool empty() const { return words_.empty(); }

  [[nodiscard]] bool match(std::string_view text, const NumberFormat& format) const {
    return !empty() && (contains(words_, lower_case(text)) || contains(numbers_, format.read(text).value_or(missing)));
  }

 private:
  std::vector<std::string> words_;
  std::vector<double> numbers_;
};

/// 99, 999, 999.9, 9999 and so on, of either sign: what registries write for a missing number.
[[nodiscard]] inline bool is_all_nines(double value) {
  const double size = std::abs(value);
  if (!(size >= 99 && size < 1e9)) return false;
  const double power = std::pow(10.0, std::ceil(std::log10(size)));
  return size == power - 1 || std::abs(size - (power - 0.1)) < 1e-6;
}

/// Whether such a number stands too far outside the range of the others to be a measurement.
[[nodiscard]] inline bool is_stray_code(double value, double lowest, double highest) {
  return is_all_nines(value) &&
         ((value < 0 && lowest >= 0) || std::max(value - highest, lowest - value) > 3 * (highest - lowest));
}

}  // namespace foldwise::detail
