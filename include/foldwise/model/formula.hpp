#pragma once

#include <algorithm>
#include <cmath>
#include <foldwise/core/concepts.hpp>
#include <foldwise/model/frozen_model.hpp>
#include <ostream>
#include <set>
#include <string>
#include <utility>
#include <vector>

namespace foldwise {

namespace detail {

/// Six digits keep a score right to about 1e-5.
[[nodiscard]] inline std::string figure_text(double value) { return significant(value, 6); }

/// " + 0.5" or " - 0.5".
[[nodiscard]] inline std::string signed_text(double value) {
  return (value < 0 ? " - " : " + ") + figure_text(std::abs(value));
}

/// Writes a model's steps, each only for the terms that the model needs.
class Recipe {
 public:
  explicit Recipe(std::set<std::string> needed) : needed_(std::move(needed)) {}

  std::string text;

  void operator()(const KeepStep& /*step*/) {}

  void operator()(const FillStep& step) {
    std::vector<std::string> fills;
    for (Index t = 0; t < step.schema.term_count(); ++t) {
      const Term& term = step.schema.term(t);
      const auto fill = step.fill.segment(step.schema.first_column(t), term.width());
      if (!needs(step.schema, step.schema.first_column(t))) continue;
      const Index level = fill.isZero(0) ? 0 : std::max_element(fill.begin(), fill.end()) - fill.begin() + 1;
      fills.push_back(term.name + " = " + (term.categorical() ? at(term.levels, level) : figure_text(fill[0])));
    }
    if (!fills.empty()) line("Where a value is missing, take: ", listed(fills, fills.size()));
  }

  void operator()(const RegressionFillStep& step) {
    line("Where values are missing, start each at its mean and repeat these until they settle:");
    for (Index j = 0; const RegressionFillStep::Equation& its : step.equations) {
      if (!needs(step.schema, j++)) continue;
      std::string sum = figure_text(its.mean);
      for (Index k = 0; const Index other : its.from)
        sum += concat(signed_text(its.slope[k++]), " * (", column(step.schema, other),
                      signed_text(-at(step.equations, other).mean), ')');
      line("  ", column(step.schema, j - 1), " = ", sum, ", limited to ", range(its.lowest, its.highest));
    }
  }

  void operator()(const CutStep& step) {
    for (const CutStep::Cut& cut : step.cuts)
      if (needs(step.schema, cut.column))
        line("Class ", column(step.schema, cut.column), " as over ", cut.above, ", or at most ", cut.above);
  }

  void operator()(const PowerStep& step) {
    for (const Curve& curve : step.curves)
      if (needs(step.schema, curve.column))
        line("Limit ", column(step.schema, curve.column), " to ", range(curve.lowest, curve.highest),
             "; log is the natural one");
  }

  void operator()(const ProductStep& step) {
    for (const ProductStep::Source& source : step.columns)
      if (source.lowest < source.highest && needs(step.schema, source.column))
        line("In squares and products only, limit ", column(step.schema, source.column), " to ",
             range(source.lowest, source.highest));
  }

  void operator()(const CqStep& step) {
    const auto cq = [&](const CqStep::Gene& gene) {
      std::string value = "Cq(" + column(step.schema, gene.column) + ')';
      if (gene.calibrator >= 0)
        value = concat('(', value, " - Cq(", column(step.schema, gene.calibrator), ')',
                       signed_text(gene.usual_calibrator), ')');
      return gene.log2_efficiency == 1 ? value : figure_text(gene.log2_efficiency) + " * " + value;
    };
    std::string sum;
    for (const CqStep::Gene& gene : step.references) sum += (sum.empty() ? "" : " + ") + cq(gene);
    line("reference = ", step.references.size() == 1 ? sum : concat('(', sum, ") / ", step.references.size()));
    line("A Cq of ", step.limit, " or more counts as not detected",
         step.indicators ? "; a term \"... not detected\" is then 1, and otherwise 0" : "");
    for (const CqStep::Gene& gene : step.targets) {
      if (!needs(step.schema, gene.column)) continue;
      line(column(step.schema, gene.column), " = reference - ", cq(gene), "; if not detected, ",
           std::isnan(gene.undetected_as) ? "it is missing"
                                          : "reference" + signed_text(-gene.log2_efficiency * gene.undetected_as));
    }
  }

  void operator()(const LinearScore& score) {
    line("score = ", figure_text(score.intercept()), score.has_offset ? " + offset" : "");
    bool brackets = false;
    for (Index k = 0; const Index j : score.columns) {
      line("     ", signed_text(score.slope[k++]), " * ", column(score.schema, j));
      brackets = brackets || score.schema.term(score.schema.term_of(j)).categorical();
    }
    if (brackets) line("where [...] is 1 if it holds, and otherwise 0");
  }

  /// Without `times`, the quartiles and the last of each stratum's event times.
  void operator()(const BaselineHazard& baseline, const std::vector<double>& given) {
    for (const BaselineHazard::Stratum& stratum : baseline.strata) {
      std::set<double> times(given.begin(), given.end());
      for (Index k = 1; k <= 4 && given.empty() && stratum.end > stratum.first; ++k)
        times.insert(baseline.time[stratum.first + (stratum.end - stratum.first - 1) * k / 4]);
      for (const double time : times)
        line("risk by time ", time, stratum.name.empty() ? "" : " in " + stratum.name, " = 1 - exp(-",
             figure_text(baseline.cumulative_hazard(time, stratum.name)), " * exp(score))");
    }
  }

  template <class... Parts>
  void line(const Parts&... parts) {
    text += printable(concat(parts...)) + '\n';
  }

 private:
  [[nodiscard]] bool needs(const Schema& schema, Index j) const {
    return needed_.contains(schema.sources_of({j}).front());
  }

  static std::string range(double lowest, double highest) {
    return concat('[', figure_text(lowest), ", ", figure_text(highest), ']');
  }

  static std::string column(const Schema& schema, Index j) {
    const Term& term = schema.term(schema.term_of(j));
    return term.categorical()
               ? concat('[', term.name, " is ", at(term.levels, j - schema.first_column(schema.term_of(j)) + 1), ']')
               : term.name;
  }

  std::set<std::string> needed_;
};

}  // namespace detail

/// A model as steps and sums that can be followed by hand, with the risk by each of `times`.
template <HasFreeze M>
[[nodiscard]] std::string formula(const M& fitted, const std::vector<double>& times = {}) {
  const FrozenModel model = fitted.freeze();
  detail::Recipe recipe(model.needs());
  for (const Step& step : model.steps) std::visit(recipe, step);
  if (model.members.empty()) {
    recipe(model.score);
    recipe(model.baseline, times);
  } else {
    recipe.line("The score, and any risk, is the mean of those of ", detail::counted(model.members.size(), "model"),
                '.');
    for (int number = 0; const FrozenModel& member : model.members)
      recipe.text += detail::concat("Model ", ++number, ":\n", formula(member, times));
  }
  return recipe.text;
}

inline std::ostream& operator<<(std::ostream& out, const FrozenModel& model) { return out << formula(model); }

}  // namespace foldwise
