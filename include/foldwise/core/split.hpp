#pragma once

#include <foldwise/core/types.hpp>
#include <optional>

namespace foldwise {

/// One fold of one repeat.
struct Split {
  Rows test{};
  std::optional<Rows> train{};  ///< If not given, every row that is not in `test`.
  int repeat = 0;               ///< Held-out predictions are pooled within a repeat.

  /// The training rows, in a data set of `rows` rows.
  [[nodiscard]] Rows training_rows(Index rows) const {
    if (train) return *train;
    Rows result = detail::sequence(rows);
    for (const Index row : test) detail::at(result, row) = -1;
    std::erase(result, -1);
    return result;
  }

  bool operator==(const Split&) const = default;
};

}  // namespace foldwise
