// The experiments of docs/simulation.md. The tests run each with a few trials.
#pragma once

#include <string>

#include "cohorts.hpp"

namespace simulation {

using Eigen::VectorXd;

/// Harrell's C of a fitted model on a fresh cohort.
template <class M>
[[nodiscard]] double c_on(const M& model, const fw::SurvivalData& fresh) {
  return fw::HarrellC{}(fresh.outcome(), model.predict(fresh.predictors())).value();
}

[[nodiscard]] inline double covers(const fw::ConfidenceInterval& interval, double truth) {
  return count_if(interval.has_ends() && interval.lower() <= truth && truth <= interval.upper());
}

/// With the outcomes shuffled: the C of the best of the list, and that of `BestOf` it.
[[nodiscard]] inline Means picking_the_best(const fw::SurvivalData& data, const fw::Strategies<fw::SurvivalData>& list,
                                            int trials) {
  return run_trials(trials, 1, [&](fw::Random& random) {
    fw::Rows rows = fw::detail::sequence(data.rows());
    random.shuffle(rows);
    const auto noise = data.with_outcome(data.outcome().subset(rows));
    const fw::BatchKFold folds;
    const fw::HarrellC c;
    return VectorXd{{fw::compare(noise, list, folds).pooled(c).entries()[0].figures[0].value(),
                     fw::cross_validate(noise, fw::BestOf{list, folds, c}, folds).pooled(c).value()}};
  });
}

/// Ridge on 14 plates of 12 patients and 20 genes: its true C on new plates, and the errors of schemes A and B.
[[nodiscard]] inline Means scheme_bias(double plate_shift, double plate_hazard, int trials) {
  Population population{VectorXd::Zero(20), plate_shift, plate_hazard};
  population.effect.head(3).setConstant(0.5);
  return run_trials(trials, 2, [&](fw::Random& random) {
    const auto data = population.draw(168, 12, random);
    const fw::CoxRidge ridge{.lambda = 0.2};
    const double truth = c_on(ridge.fit(data), population.draw(4800, 12, random));
    const auto error = [&](const auto& folds) {
      return fw::cross_validate(data, ridge, folds).pooled(fw::HarrellC{}).value() - truth;
    };
    return VectorXd{{truth, error(fw::StratifiedKFold{.repeats = 2}), error(fw::BatchKFold{.repeats = 2})}};
  });
}

/// Test sets for one fixed model: their events, and whether the 95% intervals of C and of the AUC cover the truth.
[[nodiscard]] inline Means test_set_coverage(int rows, int plates, fw::Draw by, int trials, int draws) {
  const double plate_sd = plates > 0 ? 0.7 : 0;
  const Population population{VectorXd{{0.7, 0.5, 0}}, plate_sd, plate_sd};
  const int plate_size = plates > 0 ? rows / plates : 0;
  fw::Random setup(3);
  const auto model = fw::Cox{}.fit(population.draw(300, plate_size, setup));
  const auto everyone = fw::validate_externally(model, population.draw(500 * draws, plates > 0 ? 1 : 0, setup));
  const fw::TimeAuc auc{.time = 0.7};
  const double true_c = everyone.figure(fw::HarrellC{}).value();
  const double true_auc = everyone.figure(auc).value();
  return run_trials(trials, 3, [&](fw::Random& random) {
    const auto test = fw::validate_externally(model, population.draw(rows, plate_size, random));
    const fw::IntervalOptions options{.by = by, .draws = draws};
    return VectorXd{{static_cast<double>(test.data().outcome().event_count()),
                     covers(test.interval(fw::HarrellC{}, options), true_c),
                     covers(test.interval(auc, options), true_auc)}};
  });
}

/// Whether the interval from out-of-fold predictions covers the true C of the Cox model that is fitted to all the rows.
/// Any plates differ in expression and outcome rate, and are held out whole.
[[nodiscard]] inline Means out_of_fold_coverage(int rows, int columns, double effect, int trials, int plates = 0) {
  const double plate_sd = plates > 0 ? 0.7 : 0;
  Population population{VectorXd::Zero(columns), plate_sd, plate_sd};
  population.effect.head(3).setConstant(effect);
  return run_trials(trials, 4, [&](fw::Random& random) {
    const auto data = population.draw(rows, plates > 0 ? rows / plates : 0, random);
    const auto cv = plates > 0 ? fw::cross_validate(data, fw::Cox{}, fw::LeaveOneBatchOut{})
                               : fw::cross_validate(data, fw::Cox{}, fw::StratifiedKFold{.repeats = 3});
    const double truth = c_on(fw::Cox{}.fit(data), population.draw(10000, plates > 0 ? 1 : 0, random));
    return VectorXd{{covers(cv.interval(fw::HarrellC{}, {.draws = 400}), truth)}};
  });
}

/// Whether the permutation test of "screen 2 of 10 genes, then Cox" rejects at 5%, on 8 plates of 12 patients.
[[nodiscard]] inline Means permutation_rejections(double effect, double plate_sd, bool within_batches, int trials) {
  Population population{VectorXd::Zero(10), plate_sd, plate_sd};
  population.effect[0] = effect;
  return run_trials(trials, 5, [&](fw::Random& random) {
    const auto test = fw::permutation_test(
        population.draw(96, 12, random), fw::Pipeline{fw::UnivariateScreen{.most = 2}, fw::Cox{}},
        fw::StratifiedKFold{}, fw::HarrellC{}, {.permutations = 39, .within_batches = within_batches});
    return VectorXd{{count_if(test.p_value() <= 0.05)}};
  });
}

/// One clinical term that acts, and four genes, of which the last has `effect` and a `correlation` with it: whether the
/// test rejects at 5%, and whether the genes are said to add.
[[nodiscard]] inline Means added_value_rejections(double effect, double correlation, int trials) {
  const Population population{.effect = VectorXd{{0.8, 0, 0, 0, effect}}, .correlation = correlation};
  return run_trials(trials, 6, [&](fw::Random& random) {
    const auto test = fw::added_value_test(population.draw(100, 0, random), {"x1"}, fw::Cox{}, fw::StratifiedKFold{},
                                           fw::HarrellC{}, {.permutations = 39});
    return VectorXd{{count_if(test.p_value() <= 0.05), count_if(test.genes_add())}};
  });
}

/// A covariate with `effect`, and a `correlation` with the strongest predictor, is left out: whether each of the three
/// checks fires at 5%. Check (b) is read among the controls, at the median cut-off.
[[nodiscard]] inline Means omitted_detections(double effect, double correlation, int trials) {
  const Population population{.effect = VectorXd{{0.8, 0.4, effect}}, .correlation = correlation};
  return run_trials(trials, 7, [&](fw::Random& random) {
    const auto data = population.draw(200, 0, random);
    const auto cv = fw::cross_validate(data, fw::OnColumns{{"x1", "x2"}, fw::Cox{}}, fw::StratifiedKFold{.repeats = 2});
    const fw::OmittedCheck check = fw::check_omitted(cv, data, "x3", {.time = 0.5});
    return VectorXd{{count_if(check.residuals.trend_p.value() < 0.05),
                     count_if(check.cutoffs[3].share_significant() > 0.5), count_if(check.adjusted_p.value() < 0.05)}};
  });
}

/// The first predictor is lost at random, with odds that depend on the event and on the last predictor.
[[nodiscard]] inline fw::SurvivalData with_gaps(const fw::SurvivalData& data, fw::Random& random) {
  Eigen::MatrixXd x = data.predictors().matrix();
  for (fw::Index i = 0; i < x.rows(); ++i)
    if (random.uniform() < 1 / (1 + std::exp(0.8 - (2 * data.outcome().event()[i] - 1) * x.rightCols(1)(i, 0))))
      x(i, 0) = fw::missing;
  return data.with_predictors(data.predictors().with_values(std::move(x), data.schema()));
}

/// Two correlated predictors, both with the coefficient 0.5. Their estimates with nothing lost, from complete rows,
/// after median imputation, and after multiple imputation in folds; then whether Rubin's intervals cover 0.5.
[[nodiscard]] inline Means imputed_coefficients(int trials) {
  const Population population{.effect = VectorXd{{0.5, 0.5}}, .correlation = 0.6};
  return run_trials(trials, 8, [&](fw::Random& random) {
    const auto whole = population.draw(400, 0, random);
    const auto data = with_gaps(whole, random);
    const fw::Rows complete = data.predictors().complete_rows();
    const fw::MultiplyImputed imputed{fw::Cox{}, {.cycles = 3}};
    const auto cv = fw::cross_validate(data, imputed, fw::StratifiedKFold{});
    VectorXd in_folds = VectorXd::Zero(2);
    for (std::size_t s = 0; s < 5; ++s) in_folds += cv.model(s).coefficients() / 5;
    const fw::PooledFit pooled = imputed.fit(data).pooled();
    const auto covered = [&](fw::Index j) {
      return count_if(pooled.test(j).lower < 0.5 && 0.5 < pooled.test(j).upper);
    };
    VectorXd result(10);
    result << fw::Cox{}.fit(whole).coefficients(), fw::Cox{}.fit(data.subset(complete)).coefficients(),
        fw::Pipeline{fw::MedianImpute{}, fw::Cox{}}.fit(data).coefficients(), in_folds, covered(0), covered(1);
    return result;
  });
}

/// Six predictors of pure noise, half their values lost: the cross-validated C when imputing inside the folds, and when
/// imputing first.
[[nodiscard]] inline Means imputation_leak(int trials) {
  return run_trials(trials, 9, [&](fw::Random& random) {
    const auto whole = Population{VectorXd::Zero(6)}.draw(80, 0, random);
    Eigen::MatrixXd x = whole.predictors().matrix();
    for (double& value : x.reshaped()) value = random.uniform() < 0.5 ? fw::missing : value;
    const auto data = whole.with_predictors(whole.predictors().with_values(std::move(x), whole.schema()));
    const fw::ChainedEquations equations{.imputations = 3, .cycles = 5};
    const auto c = [](const auto& cohort, const auto& strategy) {
      return fw::cross_validate(cohort, strategy, fw::StratifiedKFold{}).pooled(fw::HarrellC{}).value();
    };
    return VectorXd{
        {c(data, fw::MultiplyImputed{fw::Cox{}, equations}), c(equations.impute(data).completed.front(), fw::Cox{})}};
  });
}

}  // namespace simulation
