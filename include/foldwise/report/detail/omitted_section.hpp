#pragma once

#include <array>
#include <cstddef>
#include <foldwise/document/detail/wording.hpp>
#include <foldwise/report/detail/markup.hpp>
#include <foldwise/study/verdict.hpp>
#include <set>
#include <string>
#include <utility>
#include <vector>

namespace foldwise::detail {

template <class = void>
[[nodiscard]] Plot residual_plot(const OmittedCheck& check, const Predictors& covariate) {
  const ResidualCheck& found = check.residuals;
  Plot plot{"Residuals against " + shortened(check.covariate, 22),
            "What the model leaves unexplained. If that rises or falls with the covariate, the covariate would improve "
            "the score.",
            {check.covariate},
            {"Mean training residual"}};
  const Eigen::MatrixXd x = covariate.subset(found.rows).matrix();
  const Term& term = covariate.schema().term(0);
  plot.level(0);
  if (term.categorical()) {
    plot.x.categories = term.levels;
    const Eigen::VectorXd level = x.lazyProduct(Eigen::VectorXd::LinSpaced(x.cols(), 1, static_cast<double>(x.cols())));
    for (double k = 0; k <= static_cast<double>(x.cols()); ++k)
      if ((level.array() == k).any()) plot.box_plot(k, (level.array() == k).select(found.residual, missing), 0);
    return plot;
  }
  const auto paired = [](const Eigen::VectorXd& across, const Eigen::VectorXd& up) {
    std::vector<Point> points(static_cast<std::size_t>(across.size()));
    for (Index i = 0; i < across.size(); ++i) at(points, i) = {across[i], up[i]};
    return points;
  };
  plot.dots(paired(x.col(0), found.residual), 0);
  if (std::set(x.data(), x.data() + x.rows()).size() > 3)
    plot.line(paired(found.grid, found.smooth), 1, "loess smooth");
  return plot;
}

template <class = void>
[[nodiscard]] Plot odds_ratio_plot(const OmittedCheck& check, const std::string& column) {
  Plot plot{"Classed rightly, by " + shortened(column, 22),
            "Odds ratios over the repeats, per unit of the covariate. Away from 1, sensitivity (cases) or specificity "
            "(controls) depends on it; so it does if it merely correlates with the score.",
            {"Cut-off on the score"},
            {.label = "Odds ratio", .log = true, .spans = {1}}};
  plot.level(1);
  std::array<bool, 2> in_legend{};
  for (const CutoffCheck& each : check.cutoffs) {
    if (each.column != column) continue;
    if (each.cases) plot.x.categories.push_back(significant(each.cutoff, 2));
    if (each.odds_ratios.empty()) continue;
    const char* name = std::exchange(in_legend[each.cases ? 1 : 0], true) ? "" : (each.cases ? "cases" : "controls");
    plot.box_plot(static_cast<double>(plot.x.categories.size()) - (each.cases ? 1.2 : 0.8),
                  Eigen::Map<const Eigen::VectorXd>(each.odds_ratios.data(), std::ssize(each.odds_ratios)),
                  each.cases ? 1 : 0, name, 0.3);
  }
  return plot;
}

template <class Data>
[[nodiscard]] Section omitted_section(const std::vector<OmittedCheck>& checks, const Data& source) {
  Section section{"Omitted covariates",
                  {"The last column decides: it tests each covariate beside all the candidates."}};
  DataTable table{{"covariate", "p for a trend in the residuals", "p for any shape", "p beside the candidates"}};
  for (const OmittedCheck& check : checks) {
    const Predictors covariate = KeepTerms{{check.covariate}}.fit(source).apply(source.predictors());
    section.plots.push_back(residual_plot(check, covariate));
    for (Index j = 0; j < covariate.columns() && !check.cutoffs.empty(); ++j)
      section.plots.push_back(odds_ratio_plot(check, covariate.schema().column_name(j)));
    table.rows.push_back({check.covariate, or_missing(check.residuals.trend_p), or_missing(check.residuals.shape_p),
                          or_missing(check.adjusted_p)});
    if (!check.adjusted_p.has_value())
      section.paragraphs.push_back(concat(check.covariate, " has no such test: ", check.adjusted_p.reason(), '.'));
    for (const std::string& caution : check.cautions)
      section.paragraphs.push_back(concat("For ", check.covariate, ", ", caution, '.'));
  }
  section.tables.push_back({"omitted", "The tests", std::move(table)});
  return section;
}

}  // namespace foldwise::detail
