#pragma once

#include <concepts>
#include <foldwise/report/detail/performance_section.hpp>
#include <map>
#include <string>
#include <utility>
#include <vector>

namespace foldwise::detail {

template <class Data>
[[nodiscard]] Plot auc_by_scheme(const Analysis<Data>& analysis) {
  Plot plot{"AUC over time, by scheme",
            "The chosen strategy's own AUC under each scheme, which is a little optimistic. 0.5 is chance.",
            {"Time"},
            {.label = "AUC", .spans = {0.5}}};
  const std::vector<double> times = report_times(analysis.data().outcome(), analysis.model.horizons);
  const auto over_time = [&](const auto& figure) {
    std::vector<Point> points(times.size());
    std::transform(times.begin(), times.end(), points.begin(),
                   [&](double time) { return Point{time, or_missing(figure(TimeAuc{.time = time}))}; });
    return points;
  };
  plot.level(0.5);
  if (const auto& external = analysis.external) {
    std::map<double, ConfidenceInterval> tested;
    for (const double time : times)
      tested[time] = external->interval(TimeAuc{.time = time}, {.draws = 500, .seed = analysis.options.schemes.seed});
    plot.band(over_time([&](const TimeAuc& auc) { return tested[auc.time].ends.lower; }),
              over_time([&](const TimeAuc& auc) { return tested[auc.time].ends.upper; }), 2);
    plot.line(over_time([&](const TimeAuc& auc) { return tested[auc.time].estimate; }), 2, "test set");
    plot.reading += " The band is the test set's 95% bootstrap interval at each time.";
  }
  const auto add = [&](const auto& scheme, int style) {
    plot.line(over_time([&](const TimeAuc& auc) { return scheme.comparison[analysis.chosen].pooled(auc).estimate(); }),
              style, concat("scheme ", scheme.letter));
  };
  add(analysis.study.by_row, 0);
  if (analysis.study.by_batch) add(*analysis.study.by_batch, 1);
  return plot;
}

template <class Data>
[[nodiscard]] Section validation_section(const Analysis<Data>& analysis) {
  Section section{"On a test set"};
  if constexpr (std::same_as<Data, SurvivalData>) section.plots.push_back(auc_by_scheme(analysis));
  if (!analysis.external || !analysis.surprise) {
    section.paragraphs.emplace_back(
        "No test set was given (--test). Cross-validation cannot show how the model fares in another hospital or "
        "year.");
    return section;
  }
  const ExternalValidation<Data, FrozenModel>& external = *analysis.external;
  const ConfidenceInterval& figure = analysis.surprise->test;
  section.paragraphs.push_back(concat(text_of(external.data()), ". ", figure.name, ": ", figure.summary(), '.'));
  for (const std::string& caution : figure.cautions) section.paragraphs.push_back(sentence(caution));
  DataTable surprise{{"scheme", "cross-validated", "test", "lower 95%", "upper 95%", "surprise"}};
  for (const auto& [scheme, expected, difference] : analysis.surprise->schemes)
    surprise.rows.push_back({scheme, or_missing(expected), or_missing(figure.estimate), or_missing(figure.ends.lower),
                             or_missing(figure.ends.upper), or_missing(difference)});
  section.tables.push_back(
      {"test", "The validation surprise: cross-validated less test " + figure.name, std::move(surprise)});
  if (!external.data().batch().empty()) {
    DataTable batches{{"batch", "rows", figure.name, "remark"}};
    for (const GroupFigures::Row& row : external.by_batch(analysis.study.metric()).groups)
      batches.rows.push_back({row.label, static_cast<double>(row.rows), or_missing(row.figure), row.figure.reason()});
    section.tables.push_back({"test_batches", "The test set by batch", std::move(batches)});
  }
  Performance<Data, ExternalValidation<Data, FrozenModel>>{analysis, external, "test_", section}.add_all(
      [&](const auto& results) { return risk_groups(results, risk_cutoffs(results.model(), analysis.data())); });
  return section;
}

}  // namespace foldwise::detail
