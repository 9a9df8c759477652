// Rows that lack their outcome may be dropped only if that leaves the cohort what it was.
#pragma once

#include <algorithm>
#include <cmath>
#include <foldwise/core/detail/chance.hpp>
#include <foldwise/table/detail/labels.hpp>
#include <map>
#include <string>
#include <vector>

namespace foldwise::detail {

/// How the `dropped` rows plainly differ from the others in a column of the outcome; empty if they do not. A value with
/// few codes, such as the event, is compared by its shares, and a number by its ranks.
template <class = void>
[[nodiscard]] std::string how_dropped_rows_differ(const Table& table, Index column, const Rows& dropped) {
  Eigen::VectorXd is_dropped = Eigen::VectorXd::Zero(table.rows());
  for (const Index row : dropped) is_dropped[row] = 1;
  Rows known;
  std::map<std::string, std::pair<Index, Index>> counts;  // of the dropped rows, and of all
  for (Index i = 0; const std::string& label : labels_of(table, column)) {
    if (!label.empty()) {
      known.push_back(i);
      auto& [lost, all] = counts[lower_case(label)];
      lost += is_dropped[i] > 0 ? 1 : 0;
      ++all;
    }
    ++i;
  }
  const auto lost = static_cast<Index>(take(is_dropped, known).sum());
  const Index kept = table.rows() - std::ssize(dropped);
  const std::string name = quote(table.name(column));
  if (counts.size() == 1 && lost == 0 && kept >= 10 && dropped.size() >= 3 && 10 * std::ssize(dropped) >= kept)
    return concat(name, " is empty in all of them, and ", quote(counts.begin()->first), " in all the others");
  if (lost < 3) return {};
  if (counts.size() <= 4) {
    for (const auto& [code, count] : counts) {
      const auto [lost_here, here] = count;
      const double excess = share(lost_here, lost) - share(here - lost_here, kept);
      if (excess > 0.3 && log_chance_of_overlap(lost_here, here, lost, std::ssize(known)) < std::log(1e-4))
        return concat(name, " is ", quote(code), " in ", lost_here, " of ", lost, " of them, but in ", here - lost_here,
                      " of the ", kept, " others");
    }
    return {};
  }
  Eigen::MatrixXd numbers(table.rows(), 1);
  if (table.read_numbers({column}, numbers).front() >= 0) return {};
  const RankAgreement agreement(take(is_dropped, known), take(numbers.col(0), known));
  if (std::abs(agreement.gamma) < 0.5 || agreement.z < 4) return {};
  return concat(name, " is far ", agreement.gamma > 0 ? "higher" : "lower", " in them than in the others");
}

}  // namespace foldwise::detail
