#pragma once

#include <concepts>
#include <cstddef>
#include <foldwise/report/detail/section_parts.hpp>
#include <sstream>
#include <string>
#include <utility>
#include <vector>

namespace foldwise::detail {

template <class Data>
void add_batches(const Data& data, Section& section) {
  constexpr bool survival = std::same_as<Data, SurvivalData>;
  constexpr std::size_t most = 50;
  DataTable table{{"batch", "rows", survival ? "events" : "mean response"}};
  Plot plot{
      "The batches",
      survival
          ? "Rows and events in each batch. If the share of events differs much, a batch's drift can pass for a signal."
          : "The response in each batch: its quartiles and its range. If batches differ much, their drift can pass for "
            "a signal.",
      {"Batch"},
      {survival ? "Rows" : "Response"}};
  for (const Rows& rows : data.batch().members()) {
    if (rows.empty()) continue;
    const auto outcome = data.outcome().subset(rows);
    const auto x = static_cast<double>(table.rows.size());
    table.rows.push_back({data.batch().label(rows.front()), static_cast<double>(rows.size())});
    if constexpr (survival) {
      table.rows.back().emplace_back(static_cast<double>(outcome.event_count()));
    } else {
      table.rows.back().emplace_back(outcome.response().mean());
    }
    if (table.rows.size() > most) continue;
    plot.x.categories.push_back(data.batch().label(rows.front()));
    if constexpr (survival) {
      plot.box({x - 0.35, 0}, {x + 0.35, static_cast<double>(rows.size())}, 0, x == 0 ? "all rows" : "");
      plot.box({x - 0.35, 0}, {x + 0.35, static_cast<double>(outcome.event_count())}, 1, x == 0 ? "events" : "");
    } else {
      plot.box_plot(x, outcome.response(), 0);
    }
  }
  if (table.rows.size() > most) plot.reading += concat(" The first ", most, " are shown.");
  section.plots.push_back(std::move(plot));
  section.tables.push_back({"batches", "The batches", std::move(table), true});
}

[[nodiscard]] inline Plot outcome_plot(const SurvivalOutcome& outcome) {
  Plot plot{"Survival of the whole cohort",
            "The Kaplan-Meier curve: the share still free of an event.",
            {"Time"},
            {.label = "Free of an event", .spans = {0, 1}}};
  plot.steps(curve_over_follow_up(outcome, KaplanMeier(outcome)), 0);
  return plot;
}

[[nodiscard]] inline Plot outcome_plot(const RegressionOutcome& outcome) {
  constexpr int bins = 20;
  Plot plot{"The response",
            "How many rows have each value. A few extreme ones can dominate the squared error.",
            {"Response"},
            {"Rows"}};
  const double lowest = outcome.response().minCoeff();
  const double width = (outcome.response().maxCoeff() - lowest) / bins;
  std::vector<double> cutoffs;
  for (int k = 1; k < bins; ++k) cutoffs.push_back(lowest + k * width);
  for (double left = lowest; const Rows& rows : grouped(outcome.response(), cutoffs)) {
    plot.box({left, 0}, {left + width, static_cast<double>(rows.size())}, 0);
    left += width;
  }
  return plot;
}

/// `notes` has a line for each remark on the input.
template <class Data>
[[nodiscard]] Section data_section(const Data& data, const std::string& notes) {
  Section section{"The data", {text_of(data) + '.'}};
  std::istringstream lines(notes);
  for (std::string line; std::getline(lines, line);) section.paragraphs.push_back(line);
  section.plots.push_back(outcome_plot(data.outcome()));
  if (!data.batch().empty()) add_batches(data, section);
  return section;
}

}  // namespace foldwise::detail
