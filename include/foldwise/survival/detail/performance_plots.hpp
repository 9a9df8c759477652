#pragma once

#include <algorithm>
#include <cmath>
#include <foldwise/survival/decision_curve.hpp>
#include <foldwise/survival/detail/plots_over_time.hpp>
#include <foldwise/survival/risk_groups.hpp>
#include <foldwise/survival/roc.hpp>
#include <string>
#include <utility>
#include <vector>

namespace foldwise::detail {

template <HeldOut V>
void add_roc(const V& results, double horizon, Section& section) {
  Plot plot{concat("ROC curve at time ", horizon),
            concat("Events found against false alarms, at every cut-off of the score. The dashed diagonal is chance.",
                   V::shares_training ? " It is from the first repeat." : ""),
            {.label = "1 - specificity", .spans = {0, 1}},
            {.label = "Sensitivity", .spans = {0, 1}}};
  const Predictions first = results.scores().front();
  std::vector<Point> points;
  for (const RocPoint& point :
       roc_curve(results.data().outcome().subset(first.rows), first.values.col(0), horizon).points)
    points.push_back({1 - point.specificity, point.sensitivity});
  plot.diagonal();
  plot.line(points, 0);
  section.plots.push_back(std::move(plot));
}

template <HeldOut V>
void add_decision_curve(const V& results, double horizon, const std::string& prefix, Section& section) {
  const DecisionCurve curve = decision_curve(results, horizon);
  Plot plot{concat("Decision curve at time ", horizon),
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

template <HeldOut V>
void add_risk_groups(const V& results, const RiskGroups& groups, Section& section) {
  Plot plot{
      "Survival by risk group",
      concat("Kaplan-Meier curves, parted at the median training score, with the numbers at risk below. Hazard ratio: ",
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

}  // namespace foldwise::detail
