#pragma once

#include <cmath>
#include <cstddef>
#include <foldwise/document/detail/wording.hpp>
#include <foldwise/model/formula.hpp>
#include <foldwise/report/detail/markup.hpp>
#include <foldwise/study/verdict.hpp>
#include <string>
#include <utility>
#include <vector>

namespace foldwise::detail {

template <class Data>
[[nodiscard]] Plot forest_plot(const std::vector<Effect>& all) {
  const Words& words = FamilyOf<Data>::words;
  constexpr bool ratio = FamilyOf<Data>::link != Link::identity;
  constexpr double none = ratio ? 1 : 0;
  constexpr std::size_t most = 30;
  Plot plot{std::string(words.effects),
            concat(words.effect_is, " for one SD more, or for being in the category; the dashed line is no effect. "),
            {.label = concat(words.effect, " per SD or category"), .log = ratio, .spans = {none}},
            {"Term"}};
  plot.guide({none, 0}, {none, 1});
  bool intervals = false;
  for (const Effect& effect : all) {
    if (effect.curved || plot.y.categories.size() == most || std::isinf(effect.standard_error)) continue;
    const auto place = [&](double errors) {
      const double value = effect.unit * (effect.coefficient + (errors == 0 ? 0 : errors * effect.standard_error));
      return Point{ratio ? std::exp(value) : value, static_cast<double>(plot.y.categories.size())};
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

template <class = void>
[[nodiscard]] Plot curve_plot(const TermCurve& curve, const Words& words) {
  Plot plot{"The curve of " + shortened(curve.term, 24),
            concat("How the ", words.score,
                   " changes with this term, the others held fixed. Beyond its ends the model holds it level."),
            {curve.term},
            {std::string(words.score_axis)}};
  std::vector<Point> points(curve.x.size());
  for (std::size_t k = 0; k < points.size(); ++k) points[k] = {curve.x[k], curve.part[k]};
  plot.level(0);
  plot.line(points, 0);
  return plot;
}

template <class Data>
void add_formula(const Analysis<Data>& analysis, Section& section) {
  constexpr std::size_t longest_formula = 60;
  const FrozenModel model = analysis.model.freeze();
  if (const std::size_t size = model.score.columns.size() + model.curves.size(); size <= longest_formula) {
    section.listing = formula(model, model.horizons);
  } else {
    section.paragraphs.push_back(concat("With ", size, " coefficients, it is too long to apply by hand."));
  }
  if (Plot forest = forest_plot<Data>(effects(analysis)); !forest.y.categories.empty())
    section.plots.push_back(std::move(forest));
  for (const TermCurve& curve : curves_of(model)) section.plots.push_back(curve_plot(curve, FamilyOf<Data>::words));
  section.tables.push_back({"coefficients", "The coefficients", coefficient_table(analysis)});
}

template <class Data>
[[nodiscard]] Section model_section(const Analysis<Data>& analysis) {
  const bool savable = analysis.model.has_freeze();
  Section section{"The chosen model",
                  {concat(analysis.chosen, ", refitted to all the rows. ",
                          savable ? "It is saved as model.json, to be applied to new patients."
                                  : "It has no freeze(), so it has no formula and is not saved.")}};
  if (savable) add_formula(analysis, section);
  FamilyOf<Data>::add_model_checks(analysis, section);
  return section;
}

}  // namespace foldwise::detail
