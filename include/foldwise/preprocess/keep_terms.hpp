#pragma once

#include <foldwise/core/schema.hpp>
#include <foldwise/core/sort.hpp>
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

    std::vector<Term> terms;
    for (const Index position : detail::distinct(positions)) terms.push_back(train.schema().term(position));
    return {terms};
  }

  bool operator==(const KeepTerms&) const = default;
};

}  // namespace foldwise
