#pragma once

#include <concepts>
#include <foldwise/core/concepts.hpp>
#include <foldwise/model/any_model.hpp>
#include <functional>
#include <string>
#include <utility>
#include <vector>

namespace foldwise {

/// Any strategy, with its type erased, for lists of unlike strategies.
template <class Data>
class AnyStrategy {
 public:
  template <class S>
    requires(!std::same_as<S, AnyStrategy>)
  AnyStrategy(S strategy) {  // NOLINT(google-explicit-constructor)
    if constexpr (check_model_strategy<S, Data>())
      fit_ = [strategy = std::move(strategy)](const Data& train) { return AnyModel(strategy.fit(train)); };
  }

  [[nodiscard]] AnyModel fit(const Data& train) const { return fit_(train); }

 private:
  std::function<AnyModel(const Data&)> fit_;
};

template <class Data>
struct NamedStrategy {
  std::string name;
  AnyStrategy<Data> strategy;
};

template <class Data>
using Strategies = std::vector<NamedStrategy<Data>>;

/// The strategy called `name`.
template <class Data>
[[nodiscard]] AnyStrategy<Data> named(const Strategies<Data>& strategies, const std::string& name) {
  std::vector<std::string> names;
  for (const NamedStrategy<Data>& each : strategies) {
    if (each.name == name) return each.strategy;
    names.push_back(detail::quote(each.name));
  }
  detail::refuse("no strategy is named ", detail::quote(name), "; there are ", detail::listed(names, 200));
}

}  // namespace foldwise
