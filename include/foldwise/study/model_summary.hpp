#pragma once

#include <algorithm>
#include <cmath>
#include <concepts>
#include <cstddef>
#include <foldwise/study/analysis.hpp>
#include <foldwise/survival/proportional_hazards.hpp>
#include <foldwise/table/data_table.hpp>
#include <foldwise/validate/calibration.hpp>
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

namespace detail {

/// The data in the terms that a model's score uses.
template <class Data>
[[nodiscard]] Data as_scored(const FrozenModel& model, const Data& data) {
  Rows terms = model.score.columns;
  for (Index& column : terms) column = model.score.schema.term_of(column);
  return data.with_predictors(keep_step(model.score.schema, terms).apply(model.transform(data.predictors())));
}

/// The plain fit to the model's terms, if that is what the model is.
template <class Data>
[[nodiscard]] std::optional<Fitted<PlainFitter<Data>, Data>> plain_equivalent(const FrozenModel& model,
                                                                              const Data& data) {
  std::optional<Fitted<PlainFitter<Data>, Data>> fit;
  const Data scored = as_scored(model, data);
  if (scored.columns() >= scored.rows() || failure_of([&] { fit = usable_fit(PlainFitter<Data>{}, scored); }) || !fit)
    return std::nullopt;
  const Eigen::VectorXd scores = model.predict(data.predictors());
  const double apart = (fit->predict(scored.predictors()) - scores).cwiseAbs().maxCoeff();
  return apart <= 1e-9 * (scores.maxCoeff() - scores.minCoeff()) ? fit : std::nullopt;
}

/// At the first horizon, for survival.
template <class Data, HeldOut V>
[[nodiscard]] Calibration calibration_of(const Analysis<Data>& analysis, const V& results) {
  if constexpr (std::same_as<Data, SurvivalData>) {
    return calibration(results, analysis.model.horizons.front());
  } else {
    return calibration(results);
  }
}

}  // namespace detail

/// The chosen model's columns, the largest effect for an SD first.
template <class Data>
[[nodiscard]] std::vector<Effect> effects(const Analysis<Data>& analysis) {
  const LinearScore& score = analysis.model.score;
  const Data& data = analysis.data();
  const Predictors x = analysis.model.transform(data.predictors());
  const SelectionFrequency frequency = analysis.held_out().selection_frequency();
  std::map<std::string, double> errors;
  if (const auto plain = detail::plain_equivalent(analysis.model, data))
    for (Index j = 0; const double error : plain->standard_errors()) errors[plain->schema().column_name(j++)] = error;
  std::set<std::string> curved;
  for (const Step& step : analysis.model.steps)
    if (const auto* power = std::get_if<PowerStep>(&step))
      for (const Curve& curve : power->curves) curved.insert(power->schema.column_name(curve.column));

  std::vector<Effect> result;
  for (Index k = 0; const Index j : score.columns) {
    const std::vector<std::string> sources = score.schema.sources_of({j});
    const Eigen::ArrayXd values = x.column(j);
    const bool indicator = (values == 0 || values == 1).all();
    Effect effect{score.schema.column_name(j), score.slope[k++],
                  indicator ? 1 : detail::Moments(values.matrix(), data.weight() / data.weight().sum()).scale,
                  curved.contains(sources.front()), 1};
    for (const std::string& source : sources)
      effect.share_of_folds = std::min(effect.share_of_folds, frequency[source]);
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
  if constexpr (std::same_as<Data, RegressionData>)
    table.rows.push_back({"(intercept)", analysis.model.score.intercept(), missing, missing, missing});
  for (std::size_t count = 0; const Effect& effect : effects(analysis))
    if (count++ < most)
      table.rows.push_back({effect.column, effect.coefficient, effect.coefficient * effect.unit, effect.standard_error,
                            std::round(100 * effect.share_of_folds)});
  return table;
}

/// For each term of an unpenalized model, and otherwise for its score. Throws an `Error` if there is nothing to test.
template <std::same_as<SurvivalData> Data>
[[nodiscard]] ProportionalHazardsTest test_proportional_hazards(const Analysis<Data>& analysis) {
  const Data& data = analysis.data();
  if (analysis.model.score.columns.empty()) throw Error("the model has no terms");
  if (const auto plain = detail::plain_equivalent(analysis.model, data))
    return test_proportional_hazards(*plain, detail::as_scored(analysis.model, data));
  const Data score =
      data.with_predictors(data.predictors().with_values(analysis.model.predict(data.predictors()), {"score"}));
  return test_proportional_hazards(Cox{}.fit(score), score);
}

}  // namespace foldwise
