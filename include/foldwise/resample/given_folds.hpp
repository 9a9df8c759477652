#pragma once

#include <foldwise/core/error.hpp>
#include <foldwise/core/split.hpp>
#include <iterator>
#include <map>
#include <utility>
#include <vector>

namespace foldwise {

/// Folds made elsewhere. They are for the data set as a whole, so they cannot tune inside another resampler's folds.
struct GivenFolds {
  /// For each repeat, the label of each row's test fold. Any integers will do.
  std::vector<std::vector<int>> repeats{};

  template <class Data>
  [[nodiscard]] std::vector<Split> splits(const Data& data) const {
    if (repeats.empty())
      detail::refuse_value("GivenFolds: repeats", "empty", "hold each row's fold, once for each repeat");
    std::vector<Split> result;
    for (int repeat = 0; repeat < std::ssize(repeats); ++repeat) {
      const std::vector<int>& labels = detail::at(repeats, repeat);
      const std::string name = detail::concat("GivenFolds: repeat ", repeat + 1);
      detail::require_length(name, std::ssize(labels), data.rows());
      std::map<int, Rows> folds;
      for (Index i = 0; i < data.rows(); ++i) folds[detail::at(labels, i)].push_back(i);
      if (folds.size() < 2)
        detail::refuse({"too_few_for_folds"}, name, " has one fold, which leaves nothing to train on; give at least 2");
      for (auto& [label, rows] : folds) result.push_back({.test = std::move(rows), .repeat = repeat});
    }
    return result;
  }
};

}  // namespace foldwise
