#pragma once

#include <cmath>
#include <foldwise/data/data_set.hpp>
#include <foldwise/model/frozen_model.hpp>
#include <map>
#include <optional>
#include <string>

namespace foldwise::detail {

/// A term whose effect the data cannot support: its coefficient is infinite, or a category with hardly any events has
/// under a twentieth, or over twenty times, the hazard of the one with the most. A light penalty gives the second in
/// place of the first.
template <class Data>
[[nodiscard]] std::optional<std::string> unsupported_term(const FrozenModel& model, const Data& data) {
  if (!model.infinite.empty()) return model.infinite.front();
  if constexpr (std::same_as<Data, SurvivalData>) {
    const Predictors x = conform(model.transform(data.predictors()), model.score.schema);
    std::map<Index, Rows> slopes_of_term;
    for (Index k = 0; k < model.score.slope.size(); ++k)
      slopes_of_term[x.schema().term_of(at(model.score.columns, k))].push_back(k);
    for (const auto& [term, slopes] : slopes_of_term) {
      Eigen::VectorXd part = Eigen::VectorXd::Zero(x.rows());
      for (const Index k : slopes) part += model.score.slope[k] * x.column(at(model.score.columns, k));
      std::map<double, Index> events;
      for (Index i = 0; i < x.rows() && events.size() <= slopes.size() + 1; ++i)
        events[part[i]] += data.outcome().event()[i];
      if (events.size() > slopes.size() + 1) continue;  // a number, and no category
      const double usual = std::max_element(events.begin(), events.end(), [](const auto& a, const auto& b) {
                             return a.second < b.second;
                           })->first;
      for (const auto& [effect, count] : events)
        if (count < 3 && std::abs(effect - usual) > std::log(20.0)) return x.schema().term(term).name;
    }
  }
  return std::nullopt;
}

[[noreturn]] inline void refuse_unsupported(const std::string& model, const std::string& term) {
  refuse({"infinite_coefficient", term}, model, " would give ", quote(term),
         " an effect without bound, and so risks of nearly 0 or 1: one of its categories has hardly any events. Merge "
         "that "
         "category with another, `ignore` the term, or let it be penalized");
}

}  // namespace foldwise::detail
