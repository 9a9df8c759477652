#pragma once

#include <algorithm>
#include <cmath>
#include <foldwise/table/detail/missing_codes.hpp>
#include <foldwise/table/table.hpp>

namespace foldwise::detail {

[[noreturn]] inline void refuse_stray_code(const Table& table, Index row, Index column, double value, double lowest,
                                           double highest) {
  table.refuse_cell(row, column,
                    concat("stands far outside the other values, ", significant(lowest), " to ", significant(highest),
                           ", and looks like a code for a missing one. If it is, give `missing` ",
                           quote(concat(table.name(column), '=', value)), "; if it is real, `trust` the column"),
                    "stray_code");
}

/// Refuses a 999 or the like that stands far outside the column's other `values`. One row is enough, unless chance
/// could have put it there: a 99, or a positive number in a table of hundreds of columns, such as counts.
template <class = void>
void require_no_stray_code(const Table& table, Index column, VectorView values) {
  if (!is_all_nines(values.maxCoeff<Eigen::PropagateNumbers>()) &&
      !is_all_nines(values.minCoeff<Eigen::PropagateNumbers>()))
    return;
  double lowest = infinity;
  double highest = -infinity;
  for (const double value : values) {
    if (std::isnan(value) || is_all_nines(value)) continue;
    lowest = std::min(lowest, value);
    highest = std::max(highest, value);
  }
  for (Index i = 0; i < values.size() && lowest <= highest; ++i) {
    const double value = values[i];
    if (!is_stray_code(value, lowest, highest)) continue;
    const bool one_is_enough = value < 0 || (value > 100 && table.columns() <= 200);
    if (one_is_enough || std::count(values.begin(), values.end(), value) > 1)
      refuse_stray_code(table, i, column, value, lowest, highest);
  }
}

}  // namespace foldwise::detail
