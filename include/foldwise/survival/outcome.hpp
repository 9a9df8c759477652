#pragma once

#include <cmath>
#include <foldwise/core/detail/sort.hpp>
#include <foldwise/core/error.hpp>
#include <foldwise/core/types.hpp>
#include <foldwise/data/groups.hpp>
#include <foldwise/data/predictors.hpp>
#include <memory>
#include <string_view>
#include <utility>

namespace foldwise {

/// Two times are tied if they differ by at most this share of the earlier one.
inline constexpr double time_rounding = 1e-9;

struct OutcomeOptions {
  Eigen::VectorXd weight{};  ///< Positive case weights; 1 if empty.
  Groups stratum{};          ///< Risk sets of the partial likelihood stay within a stratum.
  bool exact_times = false;  ///< Keep apart times that differ by rounding alone, such as 0.1 + 0.2 and 0.3.
};

namespace detail {

inline void require_time(std::string_view name, double time) {
  if (!(time >= 0 && time < infinity)) reject(name, time, "be a finite time, at least 0");
}

}  // namespace detail

/// Right-censored times, validated and sorted once. Copies share one immutable body.
class SurvivalOutcome {
 public:
  /// `event` is 1 for an event and 0 for censoring.
  SurvivalOutcome(VectorView time, const Eigen::Ref<const Eigen::VectorXi>& event, OutcomeOptions options = {}) {
    detail::require_row_count(time.size());
    Body body{time,
              event,
              detail::checked_weights(std::move(options.weight), time.size()),
              std::move(options.stratum),
              {},
              options.exact_times ? 0 : time_rounding};

    validate(body);
    sort(body);
    if (merge_rounded_times(body)) sort(body);
    body_ = std::make_shared<const Body>(std::move(body));
  }

  [[nodiscard]] Index size() const { return body_->time.size(); }
  [[nodiscard]] const Eigen::VectorXd& time() const { return body_->time; }
  [[nodiscard]] const Eigen::VectorXi& event() const { return body_->event; }
  [[nodiscard]] const Eigen::VectorXd& weight() const { return body_->weight; }
  [[nodiscard]] const Groups& stratum() const { return body_->stratum; }
  [[nodiscard]] Index event_count() const { return event().sum(); }

  /// The time and the event, side by side.
  [[nodiscard]] Eigen::MatrixXd values() const {
    Eigen::MatrixXd result(size(), 2);
    for (Index i = 0; i < size(); ++i) {
      result(i, 0) = time()[i];
      result(i, 1) = event()[i];
    }
    return result;
  }

  /// The rows by increasing time. At a tied time, events come before censorings.
  [[nodiscard]] const Eigen::VectorXi& order() const { return body_->order; }
  [[nodiscard]] double last_time() const { return size() == 0 ? 0 : time()[order()[size() - 1]]; }

  /// `time_rounding`, or 0 with exact times. It applies to horizons too.
  [[nodiscard]] double rounding() const { return body_->rounding; }

  /// 1 for the rows with an event at or before `horizon`.
  [[nodiscard]] Eigen::VectorXi event_by(double horizon) const {
    return (time().array() <= horizon * (1 + rounding())).select(event(), 0);
  }

  /// Rows may repeat and come in any order. The subset inherits the order, in linear time.
  [[nodiscard]] SurvivalOutcome subset(const Rows& rows) const {
    detail::require_rows(rows, size());
    const Index count = std::ssize(rows);
    Body body{detail::take(time(), rows), detail::take(event(), rows), detail::take(weight(), rows),
              stratum().subset(rows),     Eigen::VectorXi(count),      rounding()};
    Eigen::VectorXi start = Eigen::VectorXi::Zero(size());
    for (const Index row : rows) ++start[row];
    int total = 0;
    for (const int row : order()) total += std::exchange(start[row], total);
    for (int i = 0; i < count; ++i) body.order[start[detail::at(rows, i)]++] = i;
    return SurvivalOutcome(std::move(body));
  }

  bool operator==(const SurvivalOutcome& other) const {
    return size() == other.size() && time() == other.time() && event() == other.event() && weight() == other.weight();
  }

 private:
  struct Body {
    Eigen::VectorXd time;
    Eigen::VectorXi event;
    Eigen::VectorXd weight;
    Groups stratum;
    Eigen::VectorXi order;
    double rounding;
  };

  explicit SurvivalOutcome(Body body) : body_(std::make_shared<const Body>(std::move(body))) {}

  static void validate(const Body& body) {
    const Index n = body.time.size();
    detail::require_length("event", body.event.size(), n);

    if (!body.stratum.empty()) detail::require_length("stratum", body.stratum.size(), n);
    for (Index i = 0; i < n; ++i) {
      const auto place = [i](const char* name) { return detail::concat(name, " in row ", i + 1); };
      if (!(body.time[i] >= 0 && body.time[i] < detail::infinity))
        detail::require_time(place("the time"), body.time[i]);
      if (static_cast<unsigned>(body.event[i]) > 1)
        detail::reject(place("the event"), body.event[i], "be 1 for an event or 0 for censoring");
    }
  }

  static void sort(Body& body) {
    Eigen::VectorXi events_first(body.time.size());
    int next_event = 0;
    int next_censored = body.event.sum();
    for (int i = 0; i < events_first.size(); ++i) {
      const int event = body.event[i];
      events_first[next_censored + event * (next_event - next_censored)] = i;  // no branch: events are unpredictable
      next_event += event;
      next_censored += 1 - event;
    }
    body.order = detail::take(events_first, detail::stable_order(detail::take(body.time, events_first)));
  }

  /// Gives each cluster of nearly equal times its earliest value. Returns whether any time changed.
  static bool merge_rounded_times(Body& body) {
    bool changed = false;
    double earliest = 0;
    for (const int row : body.order) {
      double& time = body.time[row];
      earliest = time > earliest * (1 + body.rounding) ? time : earliest;
      if (time == earliest) continue;
      time = earliest;
      changed = true;
    }
    return changed;
  }

  std::shared_ptr<const Body> body_;
};

namespace detail {

/// Checks of a model mean nothing with fewer events than this.
inline constexpr Index fewest_events = 5;

inline void require_events(std::string_view check, Index events, const std::string& when = {}) {
  if (events < fewest_events)
    throw Error(concat("too few events for ", check, ": ", events, when, ", and it needs ", fewest_events));
}

}  // namespace detail
}  // namespace foldwise
