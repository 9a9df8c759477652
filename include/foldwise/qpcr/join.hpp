#pragma once

#include <algorithm>
#include <foldwise/qpcr/cq_table.hpp>
#include <map>
#include <ostream>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

namespace foldwise {

/// A clinical table with its samples' raw Cq values, and whatever found no partner.
struct JoinedTable {
  /// The clinical rows that have wells, in their order: their own columns, a `batch` unless they have one, and the Cq.
  Table table;
  std::vector<std::string> only_in_exports, only_in_clinical;

  friend std::ostream& operator<<(std::ostream& out, const JoinedTable& joined) {
    out << "Matched " << detail::counted(joined.table.rows(), "sample") << ".\n";
    if (!joined.only_in_exports.empty())
      out << "Only in the exports: " << detail::listed(joined.only_in_exports, 1000) << ".\n";
    if (!joined.only_in_clinical.empty())
      out << "Only in the clinical table: " << detail::listed(joined.only_in_clinical, 1000) << ".\n";
    return out;
  }
};

namespace detail {

/// An id without what typing and spreadsheets change: letter case, separators, and leading zeros.
[[nodiscard]] inline std::string loose_id(const std::string& id) {
  std::string result;
  for (const char c : lower_case(id)) {
    const bool in_number = !result.empty() && result.back() >= '0' && result.back() <= '9';
    if (std::string_view(" _-").find(c) == std::string_view::npos && (c != '0' || in_number)) result += c;
  }
  return result;
}

}  // namespace detail

/// Matches the samples to the column `id`, exactly. Two unmatched ids that differ only in letter case, separators or
/// leading zeros may be one sample or two, so they are refused.
template <class = void>
[[nodiscard]] JoinedTable join(const CqTable& cq, const Table& clinical, const std::string& id) {
  const Index key = clinical.find(id);
  const auto is_batch = [](const std::string& name) { return detail::lower_case(name) == "batch"; };
  const bool has_batch = std::any_of(clinical.names().begin(), clinical.names().end(), is_batch);
  detail::TableBuilder builder(clinical.source());
  for (Index j = 0; j < clinical.columns(); ++j) builder.add_column(clinical.name(j), clinical.format(j));
  if (!has_batch) builder.add_column("batch");
  cq.add_columns(builder);

  std::map<std::string, Index> row_of;
  std::map<std::string, Index> unmatched;
  std::vector<std::string> only_in_clinical;
  for (Index i = 0; i < clinical.rows(); ++i) {
    const std::string name = clinical.text(i, key);
    if (clinical.is_missing(i, key))
      clinical.refuse_cell(i, key, "is no sample id; fill it in, or remove the row", "missing_id");
    if (const auto [earlier, added] = row_of.try_emplace(name, i); !added)
      clinical.refuse_cell(
          i, key, detail::concat("is on line ", clinical.line(earlier->second), " too; give each sample one row"),
          "duplicate_id");
    const auto found = std::lower_bound(cq.samples().begin(), cq.samples().end(), name);
    if (found == cq.samples().end() || *found != name) {
      only_in_clinical.push_back(name);
      unmatched.try_emplace(detail::loose_id(name), i);
      continue;
    }
    std::vector<std::string> cells;
    cells.reserve(clinical.names().size() + 1);
    for (Index j = 0; j < clinical.columns(); ++j) cells.push_back(clinical.text(i, j));
    if (!has_batch) cells.push_back(detail::at(cq.batches(), found - cq.samples().begin()));
    builder.add_row(cq.with_cells(found - cq.samples().begin(), std::move(cells)), clinical.line(i));
  }
  std::vector<std::string> only_in_exports = cq.samples();
  std::erase_if(only_in_exports, [&](const std::string& name) { return row_of.contains(name); });
  for (const std::string& name : only_in_exports)
    if (const auto alike = unmatched.find(detail::loose_id(name)); alike != unmatched.end())
      clinical.refuse_cell(alike->second, key,
                           "is nearly the exports' " + detail::quote(name) +
                               "; spell them alike, or if they are two samples, less alike",
                           "similar_names");
  if (only_in_exports.size() == cq.samples().size())
    detail::refuse({.code = "no_match", .term = id}, "no sample of the exports is in the column ", detail::quote(id),
                   " of ", clinical.source(), ": they have ", detail::listed(only_in_exports, 3), ", and it has ",
                   detail::listed(only_in_clinical, 3));
  return {std::move(builder).build(), std::move(only_in_exports), std::move(only_in_clinical)};
}

}  // namespace foldwise
