#pragma once

#include <cmath>
#include <foldwise/core/detail/text.hpp>
#include <foldwise/core/error.hpp>
#include <foldwise/core/types.hpp>
#include <ostream>
#include <string>
#include <utility>

namespace foldwise {

/// A figure, or the reason why there is none.
class Estimate {
 public:
  // NOLINTNEXTLINE(google-explicit-constructor): a metric may return a plain number
  Estimate(double value) : value_(value), reason_(std::isnan(value) ? "the figure is not a number" : "") {}

  [[nodiscard]] static Estimate undefined(std::string reason) {
    Estimate result(missing);
    result.reason_ = std::move(reason);
    return result;
  }

  [[nodiscard]] bool has_value() const { return !std::isnan(value_); }

  /// Throws an `Error` that gives the reason, if there is no value.
  [[nodiscard]] double value() const {
    if (!has_value()) throw Error({"undefined"}, "the figure is undefined: " + reason_);
    return value_;
  }

  [[nodiscard]] double value_or(double fallback) const { return has_value() ? value_ : fallback; }

  /// Empty if there is a value.
  [[nodiscard]] const std::string& reason() const { return reason_; }

  friend std::ostream& operator<<(std::ostream& out, const Estimate& estimate) {
    return out << (estimate.has_value() ? detail::significant(estimate.value_) : "undefined: " + estimate.reason_);
  }

 private:
  double value_;
  std::string reason_;
};

namespace detail {

/// For a table's cell.
[[nodiscard]] inline std::string cell_of(const Estimate& estimate, int digits = 3) {
  return estimate.has_value() ? significant(estimate.value(), digits) : "-";
}

}  // namespace detail

/// Either end may be undefined.
struct Interval {
  Estimate lower, upper;
};

}  // namespace foldwise
