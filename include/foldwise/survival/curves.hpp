// Kaplan-Meier and Nelson-Aalen.
#pragma once

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <foldwise/core/chi_square.hpp>
#include <foldwise/core/detail/text_table.hpp>
#include <foldwise/core/estimate.hpp>
#include <foldwise/survival/life_table.hpp>
#include <foldwise/survival/outcome.hpp>
#include <ostream>
#include <vector>

namespace foldwise {

/// What a curve gives after a last time that is censored.
enum class PastFollowUp : std::uint8_t { undefined, carry_forward };

namespace detail {

/// A sum over the times of a life table, with its variance, as a step function of time.
class CumulativeCurve {
 public:
  [[nodiscard]] const std::vector<LifeTableRow>& table() const { return table_; }

 protected:
  struct Sums {
    double value = 0, variance = 0;
  };

  template <class Increment>
  CumulativeCurve(const SurvivalOutcome& outcome, PastFollowUp past, const Increment& increment)
      : table_(life_table(outcome)), sums_(1), rounding_(outcome.rounding()), past_(past) {
    for (const LifeTableRow& row : table_) {
      const Sums step = increment(row);
      sums_.push_back({sums_.back().value + step.value, sums_.back().variance + step.variance});
    }
  }

  /// `figure(sum, its standard error)` at `time`.
  template <class Figure>
  [[nodiscard]] Estimate read(double time, const Figure& figure) const {
    require_time("the time on a curve", time);
    if (table_.empty()) return Estimate::undefined("there are no rows");
    if (past_ == PastFollowUp::undefined && table_.back().censored > 0 && time > table_.back().time * (1 + rounding_))
      return past_follow_up(time, table_.back().time);
    const Sums& sums = at(sums_, rows_until(table_, time * (1 + rounding_)));
    const double result = figure(sums.value, std::sqrt(sums.variance));
    return std::isnan(result) ? Estimate::undefined("the curve has reached 0, where it has no variance") : result;
  }

  template <class Curve>
  static std::ostream& print(std::ostream& out, const Curve& curve, const char* heading) {
    const auto text = [](const Estimate& figure) { return cell_of(figure, 4); };
    TextTable table({"time", "at risk", "events", heading, "s.e.", "lower 95%", "upper 95%"}, 0);
    for (const LifeTableRow& row : curve.table()) {
      if (row.events == 0) continue;
      const Interval interval = curve.interval(row.time);
      table.add({concat(row.time), concat(row.at_risk), concat(row.events), text(curve(row.time)),
                 text(curve.standard_error(row.time)), text(interval.lower), text(interval.upper)});
    }
    return out << table;
  }

 private:
  std::vector<LifeTableRow> table_;
  std::vector<Sums> sums_;
  double rounding_;
  PastFollowUp past_;
};

}  // namespace detail

/// S(t) = prod (1 - d / n), with Greenwood's variance of log S, sum d / (n (n - d)).
class KaplanMeier : public detail::CumulativeCurve {
 public:
  enum class Scale : std::uint8_t { log, log_log };

  explicit KaplanMeier(const SurvivalOutcome& outcome, PastFollowUp past = PastFollowUp::undefined)
      : CumulativeCurve(outcome, past, [](const LifeTableRow& row) {
          const double survivors = row.later + row.censored;
          return Sums{std::log1p(row.events / survivors), row.events / (row.at_risk * survivors)};
        }) {}

  [[nodiscard]] Estimate operator()(double time) const {
    return read(time, [](double minus_log, double) { return std::exp(-minus_log); });
  }

  [[nodiscard]] Estimate standard_error(double time) const {
    return read(time, [](double minus_log, double error) { return std::exp(-minus_log) * error; });
  }

  template <class = void>
  [[nodiscard]] Interval interval(double time, double level = 0.95, Scale scale = Scale::log) const {
    const auto end = [&](double z) {
      return read(time, [&](double minus_log, double error) {
        if (minus_log == 0 || std::isinf(minus_log)) return minus_log == 0 ? 1 : missing;
        return std::exp(scale == Scale::log ? std::min(0.0, z * error - minus_log)
                                            : -minus_log * std::exp(-z * error / minus_log));
      });
    };
    const double z = detail::normal_critical_value(level);
    return {end(-z), end(z)};
  }

  template <class = void>
  friend std::ostream& operator<<(std::ostream& out, const KaplanMeier& curve) {
    return print(out, curve, "survival");
  }
};

/// H(t) = sum d / n, with variance sum d / n^2. Intervals are on the log scale.
class NelsonAalen : public detail::CumulativeCurve {
 public:
  explicit NelsonAalen(const SurvivalOutcome& outcome, PastFollowUp past = PastFollowUp::undefined)
      : CumulativeCurve(outcome, past, [](const LifeTableRow& row) {
          return Sums{row.events / row.at_risk, row.events / (row.at_risk * row.at_risk)};
        }) {}

  [[nodiscard]] Estimate operator()(double time) const {
    return read(time, [](double hazard, double) { return hazard; });
  }

  [[nodiscard]] Estimate standard_error(double time) const {
    return read(time, [](double, double error) { return error; });
  }

  template <class = void>
  [[nodiscard]] Interval interval(double time, double level = 0.95) const {
    const auto end = [&](double z) {
      return read(time,
                  [&](double hazard, double error) { return hazard == 0 ? 0 : hazard * std::exp(z * error / hazard); });
    };
    const double z = detail::normal_critical_value(level);
    return {end(-z), end(z)};
  }

  template <class = void>
  friend std::ostream& operator<<(std::ostream& out, const NelsonAalen& curve) {
    return print(out, curve, "hazard");
  }
};

}  // namespace foldwise
