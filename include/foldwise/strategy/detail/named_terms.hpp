// Options name terms, and a selection may drop some of those in one fold and not in the next.
#pragma once

#include <foldwise/data/schema.hpp>
#include <string>
#include <utility>
#include <vector>

namespace foldwise::detail {

/// The terms that a strategy must keep, at any depth of tuning or pipeline.
template <class S>
[[nodiscard]] std::vector<std::string> kept_by(const S& strategy) {
  if constexpr (requires { std::vector<std::string>(strategy.keep); }) {
    return strategy.keep;
  } else if constexpr (requires { strategy.strategy; }) {
    return kept_by(strategy.strategy);
  } else if constexpr (requires { strategy.head(), strategy.tail(); }) {
    std::vector<std::string> names = kept_by(strategy.head());
    for (std::string& name : kept_by(strategy.tail())) names.push_back(std::move(name));
    return names;
  } else {
    return {};
  }
}

/// Drops from a component's options the terms of `whole` that `part` lacks. Other names stay, to be refused.
template <class S>
void forget_dropped(S& component, const Schema& whole, const Schema& part) {
  const auto dropped = [&](const std::string& name) { return whole.has(name) && !part.has(name); };
  const auto entry_dropped = [&](const auto& entry) { return dropped(entry.first); };
  if constexpr (requires { component.linear.front().size(); }) std::erase_if(component.linear, dropped);
  if constexpr (requires { component.term_weights.begin()->first; })
    std::erase_if(component.term_weights, entry_dropped);
  if constexpr (requires { component.above.begin()->first; }) std::erase_if(component.above, entry_dropped);
  if constexpr (requires { component.powers.begin()->first; }) std::erase_if(component.powers, entry_dropped);
  if constexpr (requires { component.strategy; }) forget_dropped(component.strategy, whole, part);
  if constexpr (requires { component.head(), component.tail(); }) {
    forget_dropped(component.head(), whole, part);
    forget_dropped(component.tail(), whole, part);
  }
}

}  // namespace foldwise::detail
