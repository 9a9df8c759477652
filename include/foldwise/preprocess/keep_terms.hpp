#pragma once

#include <algorithm>
#include <foldwise/core/schema.hpp>
#include <foldwise/model/steps.hpp>
#include <string>
#include <vector>

namespace foldwise {

/// Keeps the named terms, in the order of the data.
struct KeepTerms {
  std::vector<std::string> names{};

  template <class Data>
  [[nodiscard]] KeepStep fit(const Data& train) const {
    Rows positions;
    for (const std::string& name : names) positions.push_back(train.schema().find(name, "KeepTerms"));
    std::sort(positions.begin(), positions.end());
    positions.erase(std::unique(positions.begin(), positions.end()), positions.end());
    std::vector<Term> terms;
    for (const Index position : positions) terms.push_back(train.schema().term(position));
    return {terms};
  }

  bool operator==(const KeepTerms&) const = default;
};

}  // namespace foldwise
