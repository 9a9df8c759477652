#pragma once

#include <algorithm>
#include <cmath>
#include <foldwise/core/concepts.hpp>
#include <foldwise/core/detail/text.hpp>
#include <foldwise/core/estimate.hpp>
#include <map>
#include <ostream>
#include <string>
#include <vector>

namespace foldwise {

/// How the folds of one validation went.
struct FoldCounts {
  Index folds = 0;
  Index failed = 0;
  Index flagged = 0;  ///< Scored, but with a status other than `converged`.
  std::string first_failure{};
  std::map<FitStatus, Index> flags{};

  void flag(FitStatus status) {
    ++flagged;
    ++flags[status];
  }

  void fail(const std::string& reason) {
    if (failed++ == 0) first_failure = reason;
  }

  /// Empty if all went well.
  [[nodiscard]] std::string remark() const {
    if (failed > 0) return detail::concat(first_failure, " (", failed, " of ", folds, " folds failed)");
    std::vector<std::string> parts;
    parts.reserve(flags.size());
    for (const auto& [status, count] : flags) parts.push_back(detail::concat(describe(status), " in ", count));
    return parts.empty() ? "" : detail::concat(detail::listed(parts), " of ", folds, " folds");
  }
};

/// A metric's mean over repeats (pooled) or over folds (averaged), with all that qualifies it.
struct Figure {
  std::string name{};
  Better better = Better::higher;
  std::string part_name{};        ///< "repeat" or "fold".
  std::vector<Estimate> parts{};  ///< Without the folds that failed.
  FoldCounts counts{};
  std::string caution{};  ///< A known bias of this figure on these folds.

  /// Adds the parts and the folds of the same figure on other repeats.
  template <class = void>
  void append(const Figure& more) {
    parts.insert(parts.end(), more.parts.begin(), more.parts.end());
    if (counts.failed == 0) counts.first_failure = more.counts.first_failure;
    counts.folds += more.counts.folds;
    counts.failed += more.counts.failed;
    counts.flagged += more.counts.flagged;
    for (const auto& [status, count] : more.counts.flags) counts.flags[status] += count;
  }

  /// Undefined if any fold failed: folds fail on the hard cases, so the rest would flatter. Parts where the metric
  /// itself is undefined, such as a fold with no events, are left out and counted.
  [[nodiscard]] Estimate estimate() const {
    return counts.failed > 0 ? Estimate::undefined(counts.remark()) : despite_failures();
  }
  [[nodiscard]] bool has_value() const { return estimate().has_value(); }
  [[nodiscard]] double value() const { return estimate().value(); }

  /// The figure of the folds that did not fail.
  [[nodiscard]] Estimate despite_failures() const {
    if (undefined() == std::ssize(parts)) return parts.empty() ? Estimate::undefined(counts.remark()) : parts.front();
    return sum_over_parts([](double value) { return value; }) / static_cast<double>(std::ssize(parts) - undefined());
  }

  [[nodiscard]] Index undefined() const {
    return std::count_if(parts.begin(), parts.end(), [](const Estimate& part) { return !part.has_value(); });
  }

  /// The standard deviation of the parts. They share their rows, so it gives no confidence interval.
  [[nodiscard]] Estimate spread() const {
    const Index defined = std::ssize(parts) - undefined();
    if (!has_value()) return estimate();
    if (defined < 2) return Estimate::undefined("there is only one " + part_name);
    const double mean = value();
    return std::sqrt(sum_over_parts([&](double part) { return (part - mean) * (part - mean); }) /
                     static_cast<double>(defined - 1));
  }

  /// Where and why the metric itself is undefined; empty if nowhere.
  [[nodiscard]] std::string remark() const {
    const auto first = std::find_if(parts.begin(), parts.end(), [](const Estimate& part) { return !part.has_value(); });
    if (first == parts.end()) return {};
    return detail::concat(name, " is undefined in ", undefined(), " of ", detail::counted(parts.size(), part_name),
                          ": ", first->reason());
  }

  friend std::ostream& operator<<(std::ostream& out, const Figure& figure) {
    out << figure.name << ": " << (figure.has_value() ? detail::significant(figure.value()) : "no figure");
    if (figure.spread().has_value())
      out << " (SD " << detail::significant(figure.spread().value(), 2) << " over "
          << detail::counted(std::ssize(figure.parts) - figure.undefined(), figure.part_name) << ')';
    for (const std::string& text : {figure.counts.remark(), figure.remark(), figure.caution})
      if (!text.empty()) out << "; " << text;
    return out << '\n';
  }

 private:
  template <class Term>
  [[nodiscard]] double sum_over_parts(const Term& term) const {
    double sum = 0;
    for (const Estimate& part : parts) sum += part.has_value() ? term(part.value()) : 0;
    return sum;
  }
};

}  // namespace foldwise
