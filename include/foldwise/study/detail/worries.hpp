#pragma once

#include <algorithm>
#include <cmath>
#include <foldwise/document/verdict.hpp>
#include <foldwise/study/model_summary.hpp>
#include <foldwise/validate/calibration.hpp>
#include <foldwise/validate/stability.hpp>
#include <set>
#include <string>
#include <utility>
#include <vector>

namespace foldwise::detail {

/// Adds to a verdict what a reader should know before trusting an analysis. A check that cannot be made adds nothing.
template <class Data>
class Worries {
 public:
  Worries(const Analysis<Data>& analysis, Verdict& verdict)
      : analysis_(analysis), data_(analysis.data()), verdict_(verdict) {}

  void add_all() {
    for (const auto check : {&Worries::size, &Worries::batches, &Worries::fit, &Worries::selection,
                             &Worries::calibration, &Worries::gaps, &Worries::test_figure, &Worries::test_values})
      static_cast<void>(obstacle_to([&] { (this->*check)(); }));
    FamilyOf<Data>::add_worries(analysis_, verdict_);
  }

 private:
  void size() {
    const auto& normalise = analysis_.options.normalise;
    const Index columns = normalise ? normalise->fit(data_).output().columns() : data_.columns();
    if (const Index informative = informative_rows(data_.outcome()); informative < 10 * columns)
      verdict_.worry({"few_cases"}, "There are ", counted(informative, informative_row_name<typename Data::Outcome>()),
                     " for ", counted(columns, "candidate coefficient"),
                     ", under 10 each, so the coefficients and the choice of terms are unsteady");
  }

  void batches() {
    const auto& study = analysis_.study;
    if (!study.by_batch)
      return verdict_.worry(
          {"no_batch"},
          "No batch was named. If the samples were run on several plates or at several sites, name that column "
          "(`batch`), or the figures may flatter");
    const double a = study.by_row.comparison[analysis_.chosen].pooled(study.metric()).value();
    const double b = study.by_batch->comparison[analysis_.chosen].pooled(study.metric()).value();
    // A figure that should be high is a share, and one that should be low an error in any units.
    if (study.metric().better == Better::higher ? a > b + 0.03 : b > 1.1 * a)
      verdict_.worry({"worse_on_new_batches"},
                     "The model does worse on batches that it has not seen: ", significant(b, 3), " against ",
                     significant(a, 3), ". Part of what it learns is the batch");
  }

  void fit() {
    if (analysis_.status != FitStatus::converged)
      verdict_.worry({"final_fit"}, "In the final fit, ", describe(analysis_.status));
    const std::vector<Ranking::Entry>& entries = analysis_.study.conservative().ranking.entries();
    const auto failed = std::count_if(entries.begin(), entries.end(),
                                      [](const Ranking::Entry& entry) { return !entry.figures.front().has_value(); });
    if (failed > 0)
      verdict_.worry({"failed_strategies"}, "A strategy that fails in any fold has no rank, and ", failed, " of the ",
                     entries.size(), " did");
    for (const OmittedCheck& check : analysis_.omitted)
      if (check.adjusted_p.value_or(1) < 0.05)
        verdict_.worry({"omitted_matters", check.covariate}, quote(check.covariate),
                       " was left out, but it matters (p ", p_value_text(check.adjusted_p.value()), ')');
  }

  void selection() {
    const double index = stability(analysis_.held_out(), analysis_.options.keep).nogueira.value();
    if (index < 0.5)
      verdict_.worry({"unstable_selection"}, "The folds disagree on which terms to use (Nogueira's index ",
                     fixed(std::floor(100 * index) / 100, 2), "), so another cohort would likely select others");
  }

  void calibration() {
    if (analysis_.model.is_null()) return;
    const auto check = [&](const auto& results, const char* where) {
      const Calibration found = FamilyOf<Data>::calibration(results, analysis_.study.options);
      const auto excludes = [](const ConfidenceInterval& interval, double ideal) {
        return interval.has_ends() && (interval.upper() < ideal || interval.lower() > ideal);
      };
      if (const ConfidenceInterval& level = found.level; excludes(level, found.ideal_level))
        verdict_.worry({"calibration_level"}, "The predictions are too ",
                       level.value() < found.ideal_level ? "high" : "low", where, ": ", lower_case(level.name), " is ",
                       level.summary());
      if (const ConfidenceInterval& slope = found.slope; excludes(slope, 1))
        verdict_.worry({"calibration_slope"}, "The predictions are ",
                       slope.value() < 0 ? "reversed" : (slope.value() < 1 ? "too extreme" : "too timid"), where,
                       ": the calibration slope is ", slope.summary());
    };
    if (analysis_.external) static_cast<void>(obstacle_to([&] { check(*analysis_.external, " in the test set"); }));
    check(analysis_.held_out(), " on held-out rows");
  }

  void gaps() {
    const Positions kept = positions_of(data_.schema(), analysis_.options.keep, "keep");
    const Index lacking = data_.rows() - std::ssize(rows_with(data_.predictors(), kept));
    if (analysis_.over_clinical && !analysis_.added_value && 20 * lacking > data_.rows())
      verdict_.worry({"kept_term_missing"}, lacking,
                     " rows lack a kept term, and a gene can stand in for it; `permutations` tests the genes on the "
                     "complete rows");
  }

  void test_figure() {
    if (!analysis_.surprise) return;
    const ConfidenceInterval& test = analysis_.surprise->test;
    const double nested = analysis_.nested_figure.estimate.value_or(missing);
    if (!test.has_ends())
      return verdict_.worry({"test_too_small"}, "The test set is too small for an interval, so it confirms nothing");
    if (analysis_.surprise->better == Better::higher ? test.upper() < nested : test.lower() > nested)
      verdict_.worry({"test_worse"}, "The model does clearly worse on the test set than cross-validation promised");
  }

  void test_values() {
    if (!analysis_.external) return;
    const Predictors& x = analysis_.external->data().predictors();
    const FrozenModel model = analysis_.model.freeze();
    const std::vector<std::pair<std::string, Index>> gaps = model.gaps(x);
    std::vector<std::string> imputed;
    imputed.reserve(gaps.size());
    for (const auto& [term, rows] : gaps) imputed.push_back(concat(term, " in ", counted(rows, "row")));
    if (!gaps.empty())
      verdict_.worry({"test_imputed", gaps.front().first},
                     "The test set lacks values, which were imputed: ", listed(imputed));
    std::set<Index> rows;
    for (const OutOfRange& value : model.out_of_range(x)) rows.insert(value.row);
    if (10 * std::ssize(rows) > x.rows())
      verdict_.worry({"test_out_of_range"}, rows.size(), " of the ", x.rows(),
                     " test rows have a value outside its training range");
  }

  const Analysis<Data>& analysis_;
  const Data& data_;
  Verdict& verdict_;
};

}  // namespace foldwise::detail
