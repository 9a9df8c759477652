#include "support/fixtures.hpp"
#include "support/plain_cox.hpp"
#include "support/simulate.hpp"

static_assert(fw::PathStrategy<fw::CoxLasso, fw::SurvivalData> && !fw::PathStrategy<fw::Cox, fw::SurvivalData>);
static_assert(fw::ModelStrategy<fw::Tuned<fw::CoxRidge>, fw::SurvivalData>);

TEST_CASE("the tuning curve is the held-out likelihood of separate fits, and both rules read it") {
  const auto data = simulate({.rows = 100, .columns = 12, .days = 12});
  const fw::CoxLasso lasso{.path_length = 15, .min_lambda_ratio = 0.01};
  const VectorXd grid = lasso.grid(data);
  const auto splits = fw::KFold{}.splits(data);
  MatrixXd gain(15, 5);
  for (Index f = 0; f < 5; ++f) {
    const fw::Rows train = at(splits, f).training_rows(100);
    const auto added = [&](const VectorXd& eta) {
      return PlainCox(data.outcome(), eta, fw::Ties::efron).log_likelihood -
             PlainCox(data.outcome().subset(train), eta(train), fw::Ties::efron).log_likelihood;
    };
    for (Index k = 0; k < 15; ++k)
      gain(k, f) = (added(fw::CoxLasso{.lambda = grid[k]}.fit(data.subset(train)).predict(data.predictors())) -
                    added(VectorXd::Zero(100))) /
                   20;
  }
  const VectorXd mean = gain.rowwise().mean();
  const VectorXd error = (gain.colwise() - mean).rowwise().norm() / std::sqrt(4.0 * 5.0);
  Index best = 0;
  mean.maxCoeff(&best);
  Index simplest = 0;
  while (mean[simplest] < mean[best] - error[best]) ++simplest;
  REQUIRE(simplest < best);

  const auto model = fw::Tuned{lasso, fw::KFold{}}.fit(data);
  CHECK(gap(model.tuning().mean, mean) < 1e-6);
  CHECK(gap(model.tuning().standard_error, error) < 1e-6);
  CHECK(model.lambda() == grid[best]);
  CHECK(gap(model.coefficients(), fw::CoxLasso{.lambda = grid[best]}.fit(data).coefficients()) == 0);
  CHECK(fw::Tuned{lasso, fw::KFold{}, fw::UsualMetric{}, fw::TuningRule::one_standard_error}.fit(data).lambda() ==
        grid[simplest]);
  CHECK(has(printed(model.tuning()), "best chosen"));
}

TEST_CASE("any metric can tune, in its own direction") {
  const auto data = simulate({.rows = 120, .columns = 20});
  const fw::CoxRidge ridge{.path_length = 12};
  const auto check = [&](const auto& metric, double sign) {
    const auto curve = fw::Tuned{ridge, fw::KFold{.folds = 4}, metric}.fit(data).tuning();
    for (const Index k : {Index{3}, curve.chosen})
      CHECK(curve.mean[k] == near(fw::cross_validate(data, fw::CoxRidge{.lambda = curve.grid[k]}, fw::KFold{.folds = 4})
                                      .averaged(metric)
                                      .value(),
                                  1e-6));
    CHECK(sign * curve.mean[curve.chosen] == (sign * curve.mean).maxCoeff());
  };
  check(fw::HarrellC{}, 1);
  check(fw::Brier{1}, -1);
}

TEST_CASE("leave-one-out can tune on the likelihood but not on C, and unused folds are counted") {
  const auto data = simulate({.rows = 30});
  const fw::CoxLasso lasso{.path_length = 10};
  CHECK(fw::Tuned{lasso, fw::LeaveOneOut{}}.fit(data).tuning().unused_folds == 0);
  CHECK_THROWS_WITH_AS(static_cast<void>(fw::Tuned{lasso, fw::LeaveOneOut{}, fw::HarrellC{}}.fit(data)),
                       doctest::Contains("0 comparable pairs"), fw::Error);
  CHECK(has(printed(fw::Tuned{lasso, fw::KFold{}}.fit(with_all_terms(HardCase("cox-single-event").table))),
            "1 of 5 folds unused"));
}

TEST_CASE("on noise, nested validation stays near 0.5 while genes chosen on all the rows look good") {
  double nested = 0;
  double leaked = 0;
  for (std::uint64_t seed = 0; seed < 8; ++seed) {
    const auto data = simulate({.rows = 80, .columns = 300, .effect = 0, .seed = seed});
    const fw::CoxLasso lasso{.path_length = 15, .min_lambda_ratio = 0.3};
    nested += fw::cross_validate(data, fw::Tuned{lasso}, fw::StratifiedKFold{}).pooled(fw::HarrellC{}).value() / 8;
    const fw::OnColumns chosen{lasso.fit_path(data).at(6).selected(), fw::CoxRidge{.lambda = 0.1}};
    leaked += fw::cross_validate(data, chosen, fw::StratifiedKFold{}).pooled(fw::HarrellC{}).value() / 8;
  }
  CHECK(std::abs(nested - 0.5) < 0.05);
  CHECK(leaked > 0.68);
}
