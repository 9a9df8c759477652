#pragma once

#include <cstddef>
#include <foldwise/validate/compare.hpp>
#include <foldwise/validate/spread.hpp>
#include <map>
#include <type_traits>
#include <utility>
#include <vector>

namespace foldwise {

/// What `compare(data, strategies, resampler).pooled(metrics...)` gives, a repeat at a time. No model outlives its
/// repeat, so memory does not grow with their number, and `spread` may send them to other machines.
template <class Data, class R, class... Measures>
  requires(sizeof...(Measures) > 0)
[[nodiscard]] Ranking compare_pooled(const Data& data, const std::type_identity_t<Strategies<Data>>& strategies,
                                     const R& resampler, const Distributor& spread, const Measures&... metrics) {
  static_assert(check_resampler<R, Data>());
  const std::vector<Split> splits = detail::checked_splits(data, resampler);
  std::map<int, detail::SameSplits> by_number;
  for (const Split& split : splits) by_number[split.repeat].given.push_back(split);
  std::vector<detail::SameSplits> repeats;
  repeats.reserve(by_number.size());
  for (auto& [number, repeat] : by_number) repeats.push_back(std::move(repeat));

  const Data inner = data.with_context(data.context().inner(data.context().seed));
  const auto one_repeat = [&](std::size_t r) {
    Figures figures;
    for (const auto& entry : compare(inner, strategies, repeats[r]))
      (figures.push_back(entry.validation.pooled(metrics)), ...);
    return figures;
  };
  const std::vector<Figures> results = spread(
      {repeats.size(), one_repeat, [&] { return detail::hash_of(data, splits, strategies.size()); }}, data.context());

  const std::vector cautions{detail::caution_on(metrics, data.outcome(), splits)...};
  std::vector<Ranking::Entry> entries;
  for (std::size_t k = 0; k < results.front().size(); ++k) {
    if (k % cautions.size() == 0) entries.push_back({strategies[entries.size()].name, {}});
    Figure& figure = entries.back().figures.emplace_back(results.front()[k]);
    for (std::size_t r = 1; r < results.size(); ++r) figure.append(results[r][k]);
    figure.caution = cautions[k % cautions.size()];
  }
  return Ranking(std::move(entries));
}

}  // namespace foldwise
