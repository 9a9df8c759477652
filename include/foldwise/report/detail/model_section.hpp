#pragma once

#include <array>
#include <cmath>
#include <concepts>
#include <cstddef>
#include <foldwise/model/formula.hpp>
#include <foldwise/report/detail/markup.hpp>
#include <foldwise/report/detail/section_parts.hpp>
#include <string>
#include <utility>
#include <vector>

namespace foldwise::detail {

template <class Data>
[[nodiscard]] Plot forest_plot(const std::vector<Effect>& all) {
  constexpr bool survival = std::same_as<Data, SurvivalData>;
  constexpr std::size_t most = 30;
  Plot plot{survival ? "Hazard ratios" : "Effects",
            concat(survival ? "The factor on the hazard" : "The change in the response",
                   " for one SD more, or for being in the category; the dashed line is no effect. "),
            {.label = survival ? "Hazard ratio per SD or category" : "Effect per SD or category",
             .log = survival,
             .spans = {survival ? 1.0 : 0.0}},
            {"Term"}};
  plot.guide({survival ? 1.0 : 0.0, 0}, {survival ? 1.0 : 0.0, 1});
  bool intervals = false;
  for (const Effect& effect : all) {
    if (effect.curved || plot.y.categories.size() == most || std::isinf(effect.standard_error)) continue;
    const auto place = [&](double errors) {
      const double value = effect.unit * (effect.coefficient + (errors == 0 ? 0 : errors * effect.standard_error));
      return Point{survival ? std::exp(value) : value, static_cast<double>(plot.y.categories.size())};
    };
    plot.whisker(place(-1.96), place(1.96), 0);
    plot.dots({place(0)}, 0);
    plot.y.categories.push_back(effect.column);
    intervals = intervals || std::isfinite(effect.standard_error);
  }
  plot.reading += intervals ? "The 95% intervals are unadjusted for the choice of the model, and so too narrow."
                            : "The estimates are shrunken, so they have no intervals.";
  if (all.size() > most) plot.reading += concat(" The ", most, " largest are shown.");
  return plot;
}

/// A curve's part of the score, less its mean.
[[nodiscard]] inline Plot curve_plot(const PowerStep& step, const Curve& curve, const LinearScore& score) {
  const std::string name = step.schema.column_name(curve.column);
  Plot plot{
      "The curve of " + shortened(name, 24),
      "How the log hazard changes with this term, the others held fixed. Beyond its ends the model holds it level.",
      {name},
      {"Log hazard ratio"}};
  std::vector<Point> points;
  for (const double x : Eigen::VectorXd::LinSpaced(100, curve.lowest, curve.highest).eval()) {
    std::array<double, 2> powers{};
    curve.write(x, powers.data(), 1);
    points.push_back({x, 0});
    for (Index k = 0; k < std::ssize(curve.powers); ++k)
      for (Index used = 0; used < score.slope.size(); ++used) {
        const Term& term = score.schema.term(score.schema.term_of(at(score.columns, used)));
        const std::string bare = term.name.substr(0, term.name.find_last_not_of('\'') + 1);
        if (!term.sources.empty() && bare == curve.column_name(name, k))
          score.add_term(used, &at(powers, k), &points.back().y, 1);
      }
  }
  plot.level(0);
  plot.line(points, 0);
  return plot;
}

template <class Data>
[[nodiscard]] Section model_section(const Analysis<Data>& analysis) {
  constexpr std::size_t longest_formula = 60;
  const FrozenModel& model = analysis.model;
  Section section{
      "The chosen model",
      {analysis.chosen +
       ", refitted to all the rows. It is saved as model.json, which foldwise predict applies to new patients."}};
  if (model.score.columns.size() <= longest_formula) {
    section.listing = formula(model, model.horizons);
  } else {
    section.paragraphs.push_back(
        concat("With ", model.score.columns.size(), " coefficients, it is too long to apply by hand."));
  }
  if (Plot forest = forest_plot<Data>(effects(analysis)); !forest.y.categories.empty())
    section.plots.push_back(std::move(forest));
  for (const Step& step : model.steps)
    if (const auto* power = std::get_if<PowerStep>(&step))
      for (const Curve& curve : power->curves) section.plots.push_back(curve_plot(*power, curve, model.score));
  section.tables.push_back({"coefficients", "The coefficients", coefficient_table(analysis)});
  if constexpr (std::same_as<Data, SurvivalData>)
    section.attempt("The check of proportional hazards", [&] {
      ProportionalHazardsTest test = test_proportional_hazards(analysis);
      if (test.terms.size() > 1) test.terms.emplace_back("(all together)", test.global);
      DataTable table{{"term", "chi-square", "df", "p"}};
      for (const auto& [term, each] : test.terms)
        table.rows.push_back({term, each.statistic, static_cast<double>(each.df), each.p_value()});
      section.tables.push_back({"proportional_hazards",
                                "Proportional hazards: a small p means that an effect changes over time",
                                std::move(table)});
    });
  return section;
}

}  // namespace foldwise::detail
