#pragma once

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <foldwise/family/detail/plain_equivalent.hpp>
#include <foldwise/model/parts.hpp>
#include <foldwise/study/analysis.hpp>
#include <foldwise/table/data_table.hpp>
#include <limits>
#include <map>
#include <optional>
#include <set>
#include <string>
#include <utility>
#include <vector>

namespace foldwise {

/// One column of a model's score.
struct Effect {
  std::string column;
  double coefficient;
  double unit;                      ///< Its SD; or 1 for a column of 0 and 1.
  bool curved;                      ///< One of a term's powers, which means little alone.
  double share_of_folds;            ///< Of `held_out()`, that used its term; for a product, the rarer one.
  double standard_error = missing;  ///< Only for an unpenalized model. It is unadjusted for any selection.
};

/// The chosen model's columns, the largest effect for an SD first. A model that cannot be frozen shows none.
template <class Data>
[[nodiscard]] std::vector<Effect> effects(const Analysis<Data>& analysis) {
  if (!analysis.model.has_freeze()) return {};
  const FrozenModel model = analysis.model.freeze();
  const LinearScore& score = model.score;
  const Data& data = analysis.data();
  const Predictors x = model.transform(data.predictors());
  std::optional<SelectionFrequency> frequency;
  static_cast<void>(detail::obstacle_to([&] { frequency = analysis.held_out().selection_frequency(); }));
  std::map<std::string, double> errors;
  if constexpr (requires(const Fitted<PlainFit, Data>& fit) { fit.standard_errors(), fit.schema(); })
    if (const auto plain = detail::plain_equivalent(model, data))
      for (Index j = 0; const double error : plain->standard_errors()) errors[plain->schema().column_name(j++)] = error;
  std::set<std::string> curved;
  for (const TermCurve& curve : curves_of(model)) curved.insert(curve.term);

  std::vector<Effect> result;
  for (Index k = 0; const Index j : score.columns) {
    const std::vector<std::string> sources = score.schema.sources_of({j});
    const Eigen::ArrayXd values = x.column(j);
    const bool indicator = (values == 0 || values == 1).all();
    Effect effect{score.schema.column_name(j), score.slope[k++],
                  indicator ? 1 : detail::Moments(values.matrix(), data.weight() / data.weight().sum()).scale,
                  curved.contains(sources.front()), 1};
    for (const std::string& source : sources)
      effect.share_of_folds = frequency ? std::min(effect.share_of_folds, (*frequency)[source]) : missing;
    if (errors.contains(effect.column)) effect.standard_error = errors[effect.column];
    result.push_back(std::move(effect));
  }
  detail::sort_by(result, [](const Effect& effect) { return -std::abs(effect.coefficient * effect.unit); });
  return result;
}

/// At `most` of the chosen model's coefficients.
template <class Data>
[[nodiscard]] DataTable coefficient_table(const Analysis<Data>& analysis,
                                          std::size_t most = std::numeric_limits<std::size_t>::max()) {
  DataTable table{{"term", "coefficient", "per SD or category", "unadjusted s.e.", "% of folds using it"}};
  if (analysis.model.has_freeze())
    if (const FrozenModel model = analysis.model.freeze(); !model.has_survival() && model.members.empty())
      table.rows.push_back({"(intercept)", model.score.intercept(), missing, missing, missing});
  for (std::size_t count = 0; const Effect& effect : effects(analysis))
    if (count++ < most)
      table.rows.push_back({effect.column, effect.coefficient, effect.coefficient * effect.unit, effect.standard_error,
                            std::round(100 * effect.share_of_folds)});
  return table;
}

}  // namespace foldwise
