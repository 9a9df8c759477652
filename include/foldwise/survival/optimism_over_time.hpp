#pragma once

#include <foldwise/core/detail/text_table.hpp>
#include <foldwise/survival/time_dependent.hpp>
#include <foldwise/validate/validation.hpp>
#include <ostream>
#include <vector>

namespace foldwise {

/// Apparent and held-out figures at each time, both averaged over folds.
struct OptimismOverTime {
  struct Row {
    double time;
    Figure apparent, held_out, optimism;
  };

  std::vector<Row> rows;

  template <class = void>
  friend std::ostream& operator<<(std::ostream& out, const OptimismOverTime& result) {
    detail::TextTable table({"figure", "apparent", "held out", "optimism"});
    for (const auto& [time, apparent, held_out, optimism] : result.rows)
      table.add({held_out.name, detail::cell_of(apparent.estimate()), detail::cell_of(held_out.estimate()),
                 detail::cell_of(optimism.estimate(), 2)},
                optimism.counts.failed > 0 ? optimism.counts.remark() : held_out.remark());
    return out << table << "A positive optimism means that the apparent figure is too good.\n";
  }
};

/// `metric` is any with a member `time`, such as `TimeAuc` or `Brier`.
template <class M, class Measure = TimeAuc>
[[nodiscard]] OptimismOverTime optimism_over_time(const Validation<SurvivalData, M>& cv,
                                                  const std::vector<double>& times, Measure metric = {}) {
  OptimismOverTime result;
  for (const double time : times) {
    metric.time = time;
    const Figure apparent = cv.apparent(metric);
    const Figure held_out = cv.averaged(metric);
    result.rows.push_back({time, apparent, held_out, detail::optimism_of(apparent, held_out)});
  }
  return result;
}

}  // namespace foldwise
