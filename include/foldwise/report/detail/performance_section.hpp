#pragma once

#include <algorithm>
#include <concepts>
#include <foldwise/report/detail/section_parts.hpp>
#include <foldwise/survival/decision_curve.hpp>
#include <foldwise/survival/risk_groups.hpp>
#include <string>
#include <utility>
#include <vector>

namespace foldwise::detail {

/// Each adds a figure of held-out `results` to a section. `prefix` begins the names of its tables.
template <class Data, HeldOut V>
struct Performance {
  const Analysis<Data>& analysis;
  const V& results;
  std::string prefix;
  Section& section;

  [[nodiscard]] double horizon() const { return analysis.model.horizons.front(); }

  void add_roc() const {
    Plot plot{concat("ROC curve at time ", horizon()),
              concat("Events found against false alarms, at every cut-off of the score. The dashed diagonal is chance.",
                     V::shares_training ? " It is from the first repeat." : ""),
              {.label = "1 - specificity", .spans = {0, 1}},
              {.label = "Sensitivity", .spans = {0, 1}}};
    const Predictions first = results.scores().front();
    std::vector<Point> points;
    for (const RocPoint& point :
         roc_curve(results.data().outcome().subset(first.rows), first.values.col(0), horizon()).points)
      points.push_back({1 - point.specificity, point.sensitivity});
    plot.diagonal();
    plot.line(points, 0);
    section.plots.push_back(std::move(plot));
  }

  void add_observed_against_predicted() const {
    Plot plot{"Observed against predicted",
              concat("Each dot is a row that the model had not seen. On the dashed line the prediction is exact.",
                     V::shares_training ? " It is from the first repeat." : ""),
              {"Predicted"},
              {"Observed"}};
    const Predictions first = results.scores().front();
    std::vector<Point> points;
    for (Index k = 0; const Index row : first.rows)
      points.push_back({first.values(k++, 0), results.data().outcome().response()[row]});
    plot.diagonal();
    plot.dots(points, 0);
    plot.make_square();
    section.plots.push_back(std::move(plot));
  }

  void add_calibration() const {
    const Calibration found = calibration_of(analysis, results);
    const std::string what = found.time ? " risk" : "";
    Plot plot{found.time ? concat("Calibration at time ", *found.time) : "Calibration",
              concat("Groups of rows, with 95% intervals. On the dashed line, what was predicted is what happened. ",
                     found.level.name, ": ", found.level.summary(), ". Slope: ", found.slope.summary(), '.'),
              {"Predicted" + what},
              {"Observed" + what}};
    plot.diagonal();
    DataTable table{{"rows", "predicted", "observed", "lower 95%", "upper 95%"}};
    for (const auto& [rows, predicted, observed] : found.groups) {
      if (rows == 0) continue;
      const double x = or_missing(predicted);
      plot.whisker({x, or_missing(observed.ends.lower)}, {x, or_missing(observed.ends.upper)}, 0);
      plot.dots({{x, or_missing(observed.estimate)}}, 0);
      table.rows.push_back(
          {rows, x, or_missing(observed.estimate), or_missing(observed.ends.lower), or_missing(observed.ends.upper)});
    }
    plot.make_square();
    for (const std::string& caution : found.cautions)
      section.paragraphs.push_back(sentence("In the calibration, " + caution));
    section.plots.push_back(std::move(plot));
    section.tables.push_back({prefix + "calibration", "Calibration", std::move(table), true});
  }

  void add_decision_curve() const {
    const DecisionCurve curve = decision_curve(results, horizon());
    Plot plot{concat("Decision curve at time ", horizon()),
              "The gain from treating those whose risk is over a threshold. The model helps where it lies above both "
              "other lines.",
              {"Risk threshold"},
              {"Net benefit"}};
    DataTable table{{"threshold", "model", "treat all"}};
    std::vector<Point> model;
    std::vector<Point> all;
    std::vector<Point> none;
    double lowest = 0;
    for (const auto& [threshold, by_model, treat_all] : curve.points)
      lowest = std::min({lowest, by_model.value_or(0), -0.25 * treat_all.value_or(0)});
    for (const auto& [threshold, by_model, treat_all] : curve.points) {
      table.rows.push_back({threshold, or_missing(by_model), or_missing(treat_all)});
      model.push_back({threshold, or_missing(by_model)});
      none.push_back({threshold, 0});
      // Treating everyone plunges, so its line ends at the foot of the others.
      const Point next{threshold, or_missing(treat_all)};
      if (all.empty() || next.y >= lowest) {
        all.push_back(next);
      } else if (all.back().y > lowest) {
        all.push_back({std::lerp(all.back().x, next.x, (all.back().y - lowest) / (all.back().y - next.y)), lowest});
      }
    }
    plot.line(none, 2, "treat no one");
    plot.line(all, 1, "treat all");
    plot.line(model, 0, "model");
    section.plots.push_back(std::move(plot));
    section.tables.push_back({prefix + "decision_curve", "Net benefit", std::move(table), true});
  }

  void add_risk_groups(const RiskGroups& groups) const {
    Plot plot{
        "Survival by risk group",
        concat(
            "Kaplan-Meier curves, parted at the median training score, with the numbers at risk below. Hazard ratio: ",
            groups.hazard_ratio(1).summary(),
            V::shares_training ? "; that interval is too narrow, as the groups are cross-validated." : "."),
        {"Time"},
        {.label = "Free of an event", .spans = {0, 1}}};
    for (int group = 0; group < 2; ++group) {
      const char* name = group == 0 ? "Low risk" : "High risk";
      plot.steps(
          curve_over_follow_up(results.data().outcome(), [&](double time) { return groups.survival(group, time); }),
          group, name);
      plot.footers.push_back({name, [groups, group](double time) { return groups.at_risk(group, time); }});
    }
    section.plots.push_back(std::move(plot));
  }

  template <class MakeGroups>
  void add_all(const MakeGroups& make_groups) const {
    if constexpr (std::same_as<Data, SurvivalData>) {
      section.attempt("The ROC curve", [&] { add_roc(); });
      section.attempt("Calibration", [&] { add_calibration(); });
      section.attempt("The decision curve", [&] { add_decision_curve(); });
      section.attempt("The risk groups", [&] { add_risk_groups(make_groups(results)); });
    } else {
      section.attempt("The predictions", [&] { add_observed_against_predicted(); });
      section.attempt("Calibration", [&] { add_calibration(); });
    }
  }
};

template <class Data>
[[nodiscard]] Section performance_section(const Analysis<Data>& analysis) {
  Section section{
      "On held-out rows",
      {analysis.options.choose.empty()
           ? "These predictions are nested: each comes from a model that was chosen and fitted without that row."
           : "These predictions are from the cross-validation of the strategy that you chose."}};
  if (analysis.permutation) section.listing = text_of(*analysis.permutation);
  if (analysis.added_value) section.listing = text_of(*analysis.added_value);
  Performance<Data, Validation<Data, AnyModel>>{analysis, analysis.held_out(), "", section}.add_all(
      [](const auto& cv) { return risk_groups(cv); });
  return section;
}

}  // namespace foldwise::detail
