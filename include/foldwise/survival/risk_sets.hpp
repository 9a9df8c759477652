#pragma once

#include <algorithm>
#include <cstdint>
#include <foldwise/core/detail/sort.hpp>
#include <foldwise/core/types.hpp>
#include <foldwise/survival/outcome.hpp>
#include <iterator>
#include <vector>

namespace foldwise::detail {

/// The rows of an outcome in the order of a sweep: by stratum, then by decreasing time, with censorings before the
/// events that they tie with. Every risk set is then a prefix of its stratum. Rows censored before their stratum's
/// first event are in no risk set, and come last.
struct RiskSets {
  /// Positions [begin, first_event) are censored at or after this time, and [first_event, end) are its events.
  struct EventTime {
    int begin, first_event, end;
    int first_term;  ///< The number of events before these.
    int stratum;
    bool opens_stratum;
  };

  Rows order;
  Index at_risk = 0;  ///< The number of rows in any risk set.
  std::vector<EventTime> times;
  Eigen::VectorXd weight, event_weight;  ///< By position. The second is 0 for a censored row.

  /// The k-th of d tied events has the denominator S - fraction * E, where S sums the risk set and E the events.
  /// Efron's fraction is k / d and Breslow's is 0. The term is weighted by the mean weight of the d events.
  Eigen::VectorXd fraction, term_weight;
  bool unweighted;

  /// Runs of rows are short and of every length, so the sweep looks these up in place of looping over runs.
  Eigen::VectorXi time_of_term;
  Eigen::VectorXi run_of_row;  ///< By position: twice its time's number, and one more for an event.
  Positions stratum_ends;      ///< In `times`.

  RiskSets(const SurvivalOutcome& outcome, Ties ties)
      : order(filled<Index>(outcome.size())), unweighted(outcome.weight().isOnes(0)) {
    Rows sorted(std::make_reverse_iterator(outcome.order().end()), std::make_reverse_iterator(outcome.order().begin()));
    const Groups& stratum = outcome.stratum();
    if (!stratum.empty()) sort_by(sorted, [&](Index row) { return stratum.code(row); });
    times.reserve(static_cast<std::size_t>(std::min<Index>(outcome.event_count(), 1024)));
    Index unused = outcome.size();
    for (auto first = sorted.begin(); first != sorted.end();) {
      const int code = stratum.code(*first);
      const auto end = std::partition_point(first, sorted.end(), [&](Index row) { return stratum.code(row) == code; });
      auto last = end;
      while (last != first && outcome.event()[last[-1]] == 0) at(order, --unused) = *--last;
      add_stratum(outcome, code, first, last);
      first = end;
    }
    weight = take(outcome.weight(), order);
    weigh_events(ties, outcome.event_count());
  }

 private:
  void add_stratum(const SurvivalOutcome& outcome, int code, Rows::iterator first, Rows::iterator last) {
    std::copy(first, last, order.begin() + at_risk);
    const auto start = static_cast<int>(at_risk);
    at_risk += last - first;
    const auto has_event = [&](int position) { return outcome.event()[at(order, position)] != 0; };
    const auto time = [&](int position) { return outcome.time()[at(order, position)]; };
    for (int begin = start, end = start; begin < at_risk; begin = end) {
      while (!has_event(end)) ++end;
      const int first_event = end++;
      while (end < at_risk && time(end) == time(first_event)) ++end;
      times.push_back({begin, first_event, end, 0, code, begin == start});
    }
    if (at_risk > start) stratum_ends.push_back(std::ssize(times));
  }

  void weigh_events(Ties ties, Index events) {
    event_weight.setZero(weight.size());
    fraction.resize(events);
    term_weight.resize(events);
    time_of_term.resize(events);
    run_of_row.resize(at_risk);
    for (int g = 0, term = 0; g < std::ssize(times); ++g) {
      EventTime& t = at(times, g);
      t.first_term = term;
      const int count = t.end - t.first_event;
      double total = 0;
      for (int i = t.begin; i < t.end; ++i) run_of_row[i] = 2 * g + (i >= t.first_event ? 1 : 0);
      for (int i = t.first_event; i < t.end; ++i) total += event_weight[i] = weight[i];
      const double step = ties == Ties::efron ? 1.0 / count : 0.0;
      for (int k = 0; k < count; ++k, ++term) {
        time_of_term[term] = g;
        fraction[term] = k * step;
        term_weight[term] = total / count;
      }
    }
  }
};

}  // namespace foldwise::detail
