#pragma once

#include <algorithm>
#include <cstddef>
#include <foldwise/table/table.hpp>
#include <optional>
#include <string>
#include <vector>

namespace foldwise {

/// The columns that a list names, as the table spells them. A list that was typed with commas between its names may
/// have parted one that holds a comma, so neighbours are joined again where that gives a column's name.
[[nodiscard]] inline std::vector<std::string> columns_named(const Table& table, const std::vector<std::string>& items) {
  constexpr std::size_t most_parts = 8;
  std::vector<std::string> names;
  for (std::size_t first = 0, next = 0; first < items.size(); first = next) {
    std::optional<Index> column = table.column_named(items[first]);
    std::string joined = items[first];
    next = first + 1;
    for (std::size_t last = next; last < std::min(items.size(), first + most_parts); ++last) {
      joined += ',' + items[last];
      const std::optional<Index> longer = column && !table.has(joined) ? std::nullopt : table.column_named(joined);
      if (!longer) continue;
      column = longer;
      next = last + 1;
    }
    names.push_back(table.name(column ? *column : table.find(items[first])));
  }
  return names;
}

}  // namespace foldwise
