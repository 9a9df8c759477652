// Options name terms, and a selection may drop some of those in one fold and not in the next.
#pragma once

#include <functional>
#include <map>
#include <string>
#include <vector>

namespace foldwise {

/// Whether a selection has dropped the term of this name.
using Dropped = std::function<bool(const std::string& term)>;

/// The terms that a strategy must keep: its `kept_terms()`, or else its member `keep`. A strategy that wraps another
/// offers `kept_terms()`, and passes the question on with this function.
template <class S>
[[nodiscard]] std::vector<std::string> kept_terms_of(const S& strategy) {
  if constexpr (requires { strategy.kept_terms(); }) {
    return strategy.kept_terms();
  } else if constexpr (requires { std::vector<std::string>(strategy.keep); }) {
    return strategy.keep;
  } else {
    return {};
  }
}

namespace detail {

template <class Item>
[[nodiscard]] std::vector<Item> joined(std::vector<Item> first, const std::vector<Item>& second) {
  first.insert(first.end(), second.begin(), second.end());
  return first;
}

}  // namespace detail

/// Takes dropped terms out of a component's options: by its `forget_terms(dropped)`, or else from its members `linear`,
/// `term_weights`, `above` and `powers`. One that wraps another passes the call on with this function.
template <class S>
void forget_terms_in(S& component, const Dropped& dropped) {
  if constexpr (requires { component.forget_terms(dropped); }) {
    component.forget_terms(dropped);
  } else {
    [[maybe_unused]] const auto entry_dropped = [&](const auto& entry) { return dropped(entry.first); };
    if constexpr (requires { component.linear.front().size(); }) std::erase_if(component.linear, dropped);
    if constexpr (requires { component.term_weights.begin()->first; })
      std::erase_if(component.term_weights, entry_dropped);
    if constexpr (requires { component.above.begin()->first; }) std::erase_if(component.above, entry_dropped);
    if constexpr (requires { component.powers.begin()->first; }) std::erase_if(component.powers, entry_dropped);
  }
}

}  // namespace foldwise
