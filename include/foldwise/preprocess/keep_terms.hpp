#pragma once

#include <foldwise/core/detail/sort.hpp>
#include <foldwise/model/keep_step.hpp>
#include <string>
#include <string_view>
#include <vector>

namespace foldwise {

namespace detail {

/// The positions of the named terms, increasing and each once. `wanted_by` begins the message if one is not there.
template <class = void>
[[nodiscard]] Positions positions_of(const Schema& schema, const std::vector<std::string>& names,
                                     std::string_view wanted_by) {
  Positions positions;
  positions.reserve(names.size());
  for (const std::string& name : names) positions.push_back(schema.find(name, wanted_by));
  return distinct(positions);
}

/// The names of the terms that are not kept.
template <class = void>
[[nodiscard]] std::vector<std::string> candidates_of(const Schema& schema, const std::vector<std::string>& keep) {
  std::vector<std::string> names = schema.term_names();
  std::erase_if(names, [&](const std::string& name) { return contains(keep, name); });
  return names;
}

template <class = void>
[[nodiscard]] KeepStep keep_step(const Schema& schema, const Positions& positions) {
  std::vector<Term> terms;
  for (const Index position : distinct(positions)) terms.push_back(schema.term(position));
  return {terms};
}

/// For terms that were chosen by looking at the outcomes.
template <class = void>
[[nodiscard]] KeepStep selection_step(const Schema& schema, const Positions& positions) {
  return {keep_step(schema, positions).schema, true};
}

}  // namespace detail

/// Keeps the named terms, in the order of the data.
struct KeepTerms {
  std::vector<std::string> names{};

  template <class Data>
  [[nodiscard]] KeepStep fit(const Data& train) const {
    return detail::keep_step(train.schema(), detail::positions_of(train.schema(), names, "KeepTerms"));
  }

  bool operator==(const KeepTerms&) const = default;
};

}  // namespace foldwise
