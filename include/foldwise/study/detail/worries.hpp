#pragma once

#include <algorithm>
#include <cmath>
#include <concepts>
#include <foldwise/study/model_summary.hpp>
#include <foldwise/survival/log_rank.hpp>
#include <foldwise/validate/stability.hpp>
#include <set>
#include <string>
#include <vector>

namespace foldwise::detail {

/// Collects what a reader should know before trusting an analysis. A check that cannot be made adds nothing.
template <class Data>
class Worries {
 public:
  std::vector<std::string> found;

  explicit Worries(const Analysis<Data>& analysis) : analysis_(analysis), data_(analysis.data()) {
    for (const auto check : {&Worries::size, &Worries::batches, &Worries::fit, &Worries::selection, &Worries::slope,
                             &Worries::hazards, &Worries::gaps, &Worries::test_figure, &Worries::test_values})
      static_cast<void>(failure_of([&] { (this->*check)(); }));
  }

 private:
  static constexpr bool survival = std::same_as<Data, SurvivalData>;

  template <class... Parts>
  void add(const Parts&... parts) {
    found.push_back(concat(parts..., '.'));
  }

  void size() {
    const Index columns = analysis_.model.steps.empty() || !analysis_.options.normalise
                              ? data_.columns()
                              : output_of(analysis_.model.steps.front()).columns();
    Index outcomes = data_.rows();
    if constexpr (survival) {
      outcomes = data_.outcome().event_count();
      if (const Index cases = data_.outcome().event_by(analysis_.model.horizons.front()).sum(); cases < 20)
        add("Only ", cases, " events come by the horizon, so the AUC and the ranking are unsteady");
    }
    if (outcomes < 10 * columns)
      add("There are ", counted(outcomes, survival ? "event" : "row"), " for ",
          counted(columns, "candidate coefficient"),
          ", under 10 each, so the coefficients and the choice of terms are unsteady");
  }

  void batches() {
    const auto& study = analysis_.study;
    if (!study.by_batch)
      return add(
          "No batch was named. If the samples were run on several plates or at several sites, name that column "
          "(--batch), or the figures may flatter");
    const double a = study.by_row.comparison[analysis_.chosen].pooled(study.metric()).value();
    const double b = study.by_batch->comparison[analysis_.chosen].pooled(study.metric()).value();
    if (survival ? a > b + 0.03 : b > 1.1 * a)
      add("The model does worse on batches that it has not seen: ", significant(b, 3), " against ", significant(a, 3),
          ". Part of what it learns is the batch");
    if constexpr (survival)
      if (data_.batch().code_count() > 1 && data_.batch().code_count() <= 200)
        if (const double p = log_rank(data_.outcome(), data_.batch()).p_value(); p < 0.05)
          add("Survival differs between the batches (log-rank p ", p_value_text(p),
              "), so a batch's drift can pass for a signal");
  }

  void fit() {
    if (analysis_.status != FitStatus::converged) add("In the final fit, ", describe(analysis_.status));
    const std::vector<Ranking::Entry>& entries = analysis_.study.conservative().ranking.entries();
    const auto failed = std::count_if(entries.begin(), entries.end(),
                                      [](const Ranking::Entry& entry) { return !entry.figures.front().has_value(); });
    if (failed > 0)
      add("A strategy that fails in any fold has no rank, and ", failed, " of the ", entries.size(), " did");
    for (const OmittedCheck& check : analysis_.omitted)
      if (check.adjusted_p.value_or(1) < 0.05)
        add(quote(check.covariate), " was left out, but it matters (p ", p_value_text(check.adjusted_p.value()), ')');
    if constexpr (!survival)
      if (!analysis_.model.score.columns.empty() && analysis_.held_out().pooled(RSquared{}).value() <= 0)
        add("The held-out R2 is not above 0: most of the error remains");
  }

  void selection() {
    const double index = stability(analysis_.held_out(), analysis_.options.keep).nogueira.value();
    if (index < 0.5)
      add("The folds disagree on which terms to use (Nogueira's index ", fixed(std::floor(100 * index) / 100, 2),
          "), so another cohort would likely select others");
  }

  void slope() {
    if (analysis_.model.score.columns.empty()) return;
    const auto check = [&](const auto& results, const char* where) {
      const Calibration found_there = calibration_of(analysis_, results);
      const auto excludes = [](const ConfidenceInterval& interval, double ideal) {
        return interval.has_ends() && (interval.upper() < ideal || interval.lower() > ideal);
      };
      if (const ConfidenceInterval& level = found_there.level; excludes(level, survival ? 1 : 0))
        add("The predictions are too ", level.value() < (survival ? 1 : 0) ? "high" : "low", where, ": ",
            lower_case(level.name), " is ", level.summary());
      if (const ConfidenceInterval& fitted = found_there.slope; excludes(fitted, 1))
        add("The predictions are ",
            fitted.value() < 0 ? "reversed" : (fitted.value() < 1 ? "too extreme" : "too timid"), where,
            ": the calibration slope is ", fitted.summary());
    };
    if (analysis_.external) static_cast<void>(failure_of([&] { check(*analysis_.external, " in the test set"); }));
    check(analysis_.held_out(), " on held-out rows");
  }

  void hazards() {
    if constexpr (survival)
      if (const double p = test_proportional_hazards(analysis_).global.p_value(); p < 0.05)
        add("The hazards are not proportional (p ", p_value_text(p),
            "): effects change over time. Consider ending follow-up sooner (--censor-at)");
  }

  void gaps() {
    const Rows kept = positions_of(data_.schema(), analysis_.options.keep, "keep");
    const Index lacking = data_.rows() - std::ssize(rows_with(data_.predictors(), kept));
    if (analysis_.over_clinical && !analysis_.added_value && 20 * lacking > data_.rows())
      add(lacking,
          " rows lack a kept term, and a gene can stand in for it; --permutations tests the genes on the complete "
          "rows");
  }

  void test_figure() {
    if (!analysis_.surprise || !analysis_.external) return;
    const ConfidenceInterval& test = analysis_.surprise->test;
    const double nested = analysis_.nested_figure.estimate.value_or(missing);
    if (!test.has_ends()) return add("The test set is too small for an interval, so it confirms nothing");
    if (survival ? test.upper() < nested : test.lower() > nested)
      add("The model does clearly worse on the test set than cross-validation promised");
    if constexpr (survival) {
      if (test.lower() <= 0.5) add("On the test set, it is not shown to be better than chance");
    } else if (analysis_.external->figure(RSquared{}).value() <= 0) {
      add("On the test set, it does worse than that set's own mean");
    }
  }

  void test_values() {
    if (!analysis_.external) return;
    std::vector<std::string> imputed;
    for (const auto& [term, rows] : analysis_.model.gaps(analysis_.external->data().predictors()))
      imputed.push_back(concat(term, " in ", counted(rows, "row")));
    if (!imputed.empty()) add("The test set lacks values, which were imputed: ", listed(imputed));
    std::set<Index> rows;
    for (const OutOfRange& value : analysis_.model.out_of_range(analysis_.external->data().predictors()))
      rows.insert(value.row);
    if (10 * std::ssize(rows) > analysis_.external->data().rows())
      add(rows.size(), " of the ", analysis_.external->data().rows(),
          " test rows have a value outside its training range");
  }

  const Analysis<Data>& analysis_;
  const Data& data_;
};

}  // namespace foldwise::detail
