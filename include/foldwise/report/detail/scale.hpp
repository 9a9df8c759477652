#pragma once

#include <algorithm>
#include <cmath>
#include <foldwise/document/plot.hpp>
#include <foldwise/report/detail/markup.hpp>
#include <string>
#include <utility>
#include <vector>

namespace foldwise::detail {

/// An axis laid on a stretch of pixels, with its ticks.
class Scale {
 public:
  std::vector<std::pair<double, std::string>> ticks;

  Scale(const Axis& axis, std::vector<double> values) : log_(axis.log) {
    if (!axis.categories.empty()) {
      low_ = -0.5;
      high_ = static_cast<double>(axis.categories.size()) - 0.5;
      for (const std::string& name : axis.categories) ticks.emplace_back(ticks.size(), shortened(name, 40));
      return;
    }
    values.insert(values.end(), axis.spans.begin(), axis.spans.end());
    for (double& value : values) value = inner(value);
    std::erase_if(values, [](double value) { return !std::isfinite(value); });
    if (!values.empty()) {
      low_ = *std::min_element(values.begin(), values.end());
      high_ = *std::max_element(values.begin(), values.end());
    }
    const double size = std::max(std::abs(low_), std::abs(high_));
    const double margin = high_ - low_ > 1e-9 * size ? 0.04 * (high_ - low_) : (size > 0 ? 0.1 * size : 1);
    low_ -= margin;
    high_ += margin;
    if (!log_ || !add_log_ticks()) add_even_ticks();
  }

  void lay(double from, double to) {
    from_ = from;
    to_ = to;
  }

  [[nodiscard]] double operator()(double value) const {
    return from_ + (inner(value) - low_) / (high_ - low_) * (to_ - from_);
  }

  [[nodiscard]] double widest_tick() const {
    double widest = 0;
    for (const auto& [value, label] : ticks) widest = std::max(widest, label_width(label));
    return widest;
  }

 private:
  [[nodiscard]] double inner(double value) const { return log_ ? std::log10(value) : value; }

  /// Steps of 1, 2 or 5 times a power of 10.
  void add_even_ticks() {
    const double low = log_ ? std::pow(10.0, low_) : low_;
    const double high = log_ ? std::pow(10.0, high_) : high_;
    const double power = std::pow(10.0, std::floor(std::log10((high - low) / 7)));
    const double rough = (high - low) / 7 / power;
    const double step = power * (rough <= 1 ? 1 : (rough <= 2 ? 2 : (rough <= 5 ? 5 : 10)));
    for (double k = std::ceil(low / step); k * step <= high && ticks.size() < 10; ++k)
      ticks.emplace_back(k * step, significant(k * step + 0.0, 10));
  }

  /// Returns false if the range is too narrow for them.
  bool add_log_ticks() {
    const int stride = static_cast<int>((high_ - low_) / 6) + 1;
    for (auto decade = static_cast<int>(std::floor(low_)); decade <= high_; ++decade)
      for (const double multiple : {1.0, 2.0, 5.0}) {
        const double value = multiple * std::pow(10.0, decade);
        if ((multiple == 1 || high_ - low_ < 2.5) && decade % stride == 0 && inner(value) >= low_ &&
            inner(value) <= high_)
          ticks.emplace_back(value, significant(value));
      }
    if (ticks.size() < 3) ticks.clear();
    return !ticks.empty();
  }

  bool log_;
  double low_ = 0, high_ = 1, from_ = 0, to_ = 1;
};

}  // namespace foldwise::detail
