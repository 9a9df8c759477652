#pragma once

#include <cstddef>
#include <foldwise/document/section.hpp>
#include <set>
#include <sstream>
#include <string>
#include <utility>
#include <vector>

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

[[nodiscard]] inline std::string sentence(std::string text) {
  if (!text.empty() && text.front() >= 'a' && text.front() <= 'z')
    text.front() = static_cast<char>(text.front() - 'a' + 'A');
  return text + '.';
}

/// Where figures over time are taken: the horizons, and the event times at ranks from 15% to 90%.
[[nodiscard]] inline std::vector<double> report_times(const SurvivalOutcome& outcome,
                                                      const std::vector<double>& horizons) {
  const std::vector<double> events = sorted_values((outcome.event().array() > 0).select(outcome.time(), missing));
  std::set<double> times(horizons.begin(), horizons.end());
  for (std::size_t k = 1; k <= 6; ++k) times.insert(events[events.size() * k * 15 / 100]);
  return {times.begin(), times.end()};
}

/// The points of a curve from 0 to the end of follow-up: at each event time, or at 200 even steps if there are more.
template <class Height>
[[nodiscard]] std::vector<Point> curve_over_follow_up(const SurvivalOutcome& outcome, const Height& height) {
  std::set<double> times{0, outcome.last_time()};
  for (const LifeTableRow& row : life_table(outcome))
    if (row.events > 0) times.insert(row.time);
  if (times.size() > 200) {
    times.clear();
    for (int k = 0; k <= 200; ++k) times.insert(outcome.last_time() * k / 200);
  }
  std::vector<Point> points{{0, 1}};
  for (const double time : times) points.push_back({time, or_missing(height(time))});
  return points;
}

}  // namespace foldwise::detail
