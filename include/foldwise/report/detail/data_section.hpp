#pragma once

#include <cstddef>
#include <foldwise/document/detail/wording.hpp>
#include <foldwise/study/verdict.hpp>
#include <sstream>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

namespace foldwise::detail {

template <class Data>
void add_batches(const Data& data, Section& section) {
  constexpr bool has_cases = HasCases<typename Data::Outcome>;
  const std::string cases = concat(informative_row_name<typename Data::Outcome>(), 's');
  const std::string_view value = FamilyOf<Data>::words.value;
  constexpr std::size_t most = 50;
  DataTable table{{"batch", "rows", has_cases ? cases : concat("mean ", value)}};
  Plot plot{"The batches",
            has_cases ? concat("Rows and ", cases, " in each batch. If the share of ", cases,
                               " differs much, a batch's drift can pass for a signal.")
                      : concat("The ", value,
                               " in each batch: its quartiles and its range. If batches differ much, their drift can "
                               "pass for a signal."),
            {"Batch"},
            {has_cases ? "Rows" : capitalized(value)}};
  for (const Rows& rows : data.batch().members()) {
    if (rows.empty()) continue;
    const auto outcome = data.outcome().subset(rows);
    const auto x = static_cast<double>(table.rows.size());
    table.rows.push_back({data.batch().label(rows.front()), static_cast<double>(rows.size())});
    if constexpr (has_cases) {
      table.rows.back().emplace_back(static_cast<double>(outcome.cases().sum()));
    } else {
      table.rows.back().emplace_back(Eigen::VectorXd(outcome.values().col(0)).mean());
    }
    if (table.rows.size() > most) continue;
    plot.x.categories.push_back(data.batch().label(rows.front()));
    if constexpr (has_cases) {
      plot.box({x - 0.35, 0}, {x + 0.35, static_cast<double>(rows.size())}, 0, x == 0 ? "all rows" : "");
      plot.box({x - 0.35, 0}, {x + 0.35, static_cast<double>(outcome.cases().sum())}, 1, x == 0 ? cases : "");
    } else {
      plot.box_plot(x, Eigen::VectorXd(outcome.values().col(0)), 0);
    }
  }
  if (table.rows.size() > most) plot.reading += concat(" The first ", most, " are shown.");
  section.plots.push_back(std::move(plot));
  section.tables.push_back({"batches", "The batches", std::move(table), true});
}

/// `notes` has a line for each remark on the input.
template <class Data>
[[nodiscard]] Section data_section(const Data& data, const std::string& notes) {
  Section section{"The data", {text_of(data) + '.'}};
  std::istringstream lines(notes);
  for (std::string line; std::getline(lines, line);) section.paragraphs.push_back(line);
  section.plots.push_back(FamilyOf<Data>::outcome_plot(data.outcome()));
  if (!data.batch().empty()) add_batches(data, section);
  return section;
}

}  // namespace foldwise::detail
