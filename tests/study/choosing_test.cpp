#include "support/regression.hpp"

namespace {

/// A user's own strategy, which ranks by the first column and shows the library what it was trained on.
struct FirstColumn {
  std::function<void(const fw::SurvivalData&)> inspect = [](const fw::SurvivalData&) {};

  struct Fit {
    [[nodiscard]] static VectorXd predict(const fw::Predictors& x) { return x.column(0).array() - 25; }
  };

  [[nodiscard]] Fit fit(const fw::SurvivalData& train) const {
    inspect(train);
    return {};
  }
};

}  // namespace

TEST_CASE("stability indices equal their definitions over pairs of folds") {
  CHECK(fw::kuncheva_index({"a", "b", "c"}, {"a", "b", "d"}, 10).value() == near((2 - 0.9) / (3 - 0.9), 1e-14));
  CHECK_FALSE(fw::kuncheva_index({"a"}, {"a", "b"}, 10).has_value());
  CHECK_FALSE(fw::kuncheva_index({}, {}, 10).has_value());
  CHECK_FALSE(fw::kuncheva_index({"a"}, {"a"}, 1).has_value());

  const auto data = simulate_response({.columns = 21, .effect = 0.2});
  const auto cv =
      fw::cross_validate(data, fw::Pipeline{fw::UnivariateScreen{.most = 4, .keep = {"x21"}}, fw::LeastSquares{}},
                         fw::KFold{.repeats = 2});
  const auto chosen = [&](std::size_t s) {
    const Names names = cv.model(s).selected();
    return std::set(names.begin(), names.end() - 1);
  };
  double mean = 0;
  for (std::size_t s = 0; s < 10; ++s)
    for (std::size_t t = 0; t < s; ++t) mean += fw::kuncheva_index(chosen(s), chosen(t), 20).value() / 45;
  const fw::Stability found = fw::stability(cv, {"x21"});
  CHECK(mean < 0.9);
  CHECK(found.kuncheva.value() == near(mean, 1e-12));
  CHECK(found.nogueira.value() == near(mean, 1e-12));  // Nogueira et al. (2018), theorem 5
  CHECK(found.mean_size == near(4, 1e-12));

  const fw::Stability varied =
      fw::stability(fw::cross_validate(data, fw::Lasso{.lambda = 0.15}, fw::KFold{.repeats = 2}));
  CHECK(has(varied.kuncheva.reason(), "the folds select from"));
  CHECK(varied.nogueira.has_value());
}

TEST_CASE("optimism over time is positive for an overfitted model, whichever way the metric points") {
  const auto cv = fw::cross_validate(simulate({.rows = 100, .columns = 20}), fw::Cox{}, fw::StratifiedKFold{});
  for (const auto& table : {fw::optimism_over_time(cv, {0.3, 1}), fw::optimism_over_time(cv, {0.3, 1}, fw::Brier{})})
    for (const auto& row : table.rows) {
      CHECK(row.optimism.value() > 0);
      CHECK(row.optimism.value() == near(std::abs(row.apparent.value() - row.held_out.value()), 1e-10));
    }
}

TEST_CASE("loess and the three omitted-covariate checks match R") {
  const Json reference = fixture("reference/validation.json");
  const auto table = example_table("gbsg.csv");
  for (const Json& entry : reference.at("loess"))
    check_entries(fw::loess(table.numbers("age"), table.numbers("nodes"), vector_of(entry.at("points")),
                            entry.at("span"), table.numbers("grade")),
                  entry.at("smooth"), 1e-9);
  CHECK(gap(fw::loess(VectorXd{{0, 0, 0, 1, 1}}, VectorXd{{1, 2, 3, 7, 9}}, VectorXd{{0, 1}}), VectorXd{{2, 8}}) <
        1e-12);

  std::vector<int> folds;
  folds.reserve(686);
  for (int i = 0; i < 686; ++i) folds.push_back(i % 2);
  const auto cv = fw::cross_validate(with_terms(table, {"age", "nodes"}), fw::Cox{}, fw::GivenFolds{{folds}});
  const fw::OmittedCheck check = fw::check_omitted(cv, with_all_terms(table), "pgr", {.time = 1500, .cutoffs = {0}});
  const Json& expected = reference.at("omitted");
  CHECK(check.residuals.trend_p.value() == near(expected.at("trend_p"), 1e-6));
  CHECK(check.residuals.shape_p.value() == near(expected.at("shape_p"), 1e-6));
  for (const fw::CutoffCheck& each : check.cutoffs)
    check_entries(VectorXd{{each.median_odds_ratio().value(), each.p_values.at(0)}},
                  expected.at(each.cases ? "cases" : "controls"), 1e-6);
  CHECK(check.cutoffs.size() == 2);
  CHECK(check.adjusted_p.value() == near(expected.at("adjusted_p"), 1e-6));
  CHECK_REFUSES(fw::check_omitted(cv, alternate_rows(with_all_terms(table), 0), "pgr"), "the same rows");
}

TEST_CASE("omitted covariates may be categorical or incomplete, and outcomes continuous") {
  const auto lung = example_table("lung.csv");
  const auto cv = fw::cross_validate(with_terms(lung, {"age"}), fw::Cox{}, fw::StratifiedKFold{});
  CHECK(has(printed(fw::check_omitted(cv, with_all_terms(lung), "sex", {.time = 365})), "It matters"));
  CHECK(has(printed(fw::check_omitted(cv, with_all_terms(lung), "meal_cal")), "missing in 47 rows"));

  const auto data = diabetes();
  const auto check =
      fw::check_omitted(fw::cross_validate(data, fw::OnColumns{{"age"}, fw::LeastSquares{}}, fw::KFold{}), data, "bmi");
  CHECK(check.adjusted_p.value() == near(fw::LeastSquares::fit(data).tests()[3].p_value, 1e-8));
  CHECK(check.residuals.smooth[45] > check.residuals.smooth[5] + 50);
  const auto wide = simulate({.columns = 80});
  CHECK(has(fw::check_omitted(fw::cross_validate(wide, FirstColumn{}, fw::KFold{}), wide, "x2").adjusted_p.reason(),
            "not estimable"));
}

TEST_CASE("risk groups take their cut-offs from the training rows, so a search on noise finds nothing") {
  const auto data = simulate({.rows = 90});
  const auto cv = fw::cross_validate(data, FirstColumn{}, fw::KFold{.folds = 3});
  const fw::RiskGroups groups = fw::risk_groups(cv);
  for (const fw::Split& split : cv.splits()) {
    VectorXd trained = data.subset(split.training_rows(90)).column(0);
    std::sort(trained.begin(), trained.end());
    for (const Index row : split.test)
      CHECK(fw::detail::contains(groups.members()[0][1], row) ==
            (data.column(0)[row] > (trained[29] + trained[30]) / 2));
  }
  CHECK(groups.survival(1, 0.5).value() == fw::KaplanMeier(data.outcome().subset(groups.members()[0][1]))(0.5).value());

  double held_out = 0;
  double apparent = 0;
  for (std::uint64_t seed = 0; seed < 60; ++seed) {
    const auto noise = simulate({.rows = 80, .effect = 0, .seed = seed});
    const fw::RiskGroupOptions search{.search = true};
    held_out += std::log(fw::risk_groups(fw::cross_validate(noise, fw::Cox{}, fw::StratifiedKFold{}), search)
                             .hazard_ratio(1)
                             .value()) /
                60;
    const auto own = fw::validate_externally(fw::Cox{}.fit(noise), noise);
    apparent +=
        std::log(fw::risk_groups(own, fw::risk_cutoffs(own.model(), noise, search)).hazard_ratio(1).value()) / 60;
  }
  CHECK(held_out < 0.1);
  CHECK(apparent > 0.5);
}

TEST_CASE("permutations move whole subjects within batches, and only the genes when testing added value") {
  // Columns: the subject, the batch, and the row.
  MatrixXd x(48, 3);
  std::vector<int> subject;
  std::vector<int> batch;
  for (int i = 0; i < 48; ++i) {
    subject.push_back(i / 2);
    batch.push_back(i / 16);
    x.row(i) << subject.back(), batch.back(), i;
  }
  const auto base = simulate({.rows = 48});
  const fw::SurvivalData data{x, base.outcome().time(), base.outcome().event(), {.batch = batch, .subject = subject}};
  int moved = 0;
  bool last_fixed = false;
  const FirstColumn spy{[&](const fw::SurvivalData& train) {
    const MatrixXd seen = train.predictors().matrix();
    for (Index i = 0; i < train.rows(); ++i) {
      CHECK(seen(i, 1) == train.batch().code(i));
      CHECK(seen(i, 0) == seen(i ^ 1, 0));
      CHECK(std::floor(seen(i, 2) / 2) == (last_fixed ? train.subject().code(i) : seen(i, 0)));
      moved += seen(i, 0) != train.subject().code(i) ? 1 : 0;
    }
  }};
  const auto test = fw::permutation_test(data, spy, fw::KFold{.folds = 2}, fw::HarrellC{}, {.permutations = 9});
  CHECK(moved > 300);
  const auto as_good = std::count_if(test.permuted.begin(), test.permuted.end(),
                                     [&](const auto& c) { return c.value() >= test.observed.value(); });
  CHECK(test.p_value() == static_cast<double>(1 + as_good) / 10);
  last_fixed = true;
  CHECK(
      has(printed(fw::added_value_test(data, {"x3"}, spy, fw::KFold{.folds = 2}, fw::HarrellC{}, {.permutations = 19})),
          "exact only"));

  CHECK_REFUSES(fw::added_value_test(data, {"x1", "x2", "x3"}, spy, fw::KFold{}, fw::HarrellC{}), "no genes");
  CHECK_REFUSES(fw::permutation_test(simulate({.batches = 5000}), fw::Cox{}, fw::KFold{}, fw::HarrellC{}),
                "within_batches");
}

TEST_CASE("a gene that stands in for a missing clinical value is not said to add, nor to be an omitted covariate") {
  int added = 0;
  int omitted = 0;
  for (std::uint64_t seed = 0; seed < 20; ++seed) {
    const auto base = simulate({.rows = 200, .columns = 1, .seed = seed});
    fw::Random random(seed + 99);
    MatrixXd x = base.predictors().matrix().replicate(1, 2);
    for (Index i = 0; i < 200; ++i) x.row(i) += Eigen::RowVector2d(i % 3 == 0 ? fw::missing : 0, 0.4 * random.normal());
    const auto data = base.with_predictors(base.predictors().with_values(x, {"clinical", "gene"}));
    const fw::Pipeline cox{fw::MedianImpute{}, fw::Cox{}};
    added +=
        fw::added_value_test(data, {"clinical"}, cox, fw::KFold{}, fw::HarrellC{}, {.permutations = 19}).genes_add()
            ? 1
            : 0;
    omitted += fw::check_omitted(fw::cross_validate(data, fw::OnColumns{{"clinical"}, cox}, fw::KFold{}), data, "gene")
                           .adjusted_p.value() < 0.05
                   ? 1
                   : 0;
  }
  CHECK(added <= 3);
  CHECK(omitted <= 3);
}

TEST_CASE("tied scores still give two risk groups, and a rare level leaves the others their odds ratios") {
  const auto lung = example_table("lung.csv");
  const auto cv = fw::cross_validate(with_terms(lung, {"sex"}), fw::Cox{}, fw::StratifiedKFold{});
  CHECK(fw::risk_groups(cv).at_risk(1, 0) == 138);
  const auto by_age = fw::cross_validate(with_terms(lung, {"age"}), fw::Cox{}, fw::StratifiedKFold{});
  const auto check =
      fw::check_omitted(by_age, with_terms(lung, {"ph_ecog"}, {.categorical = {"ph_ecog"}}), "ph_ecog", {.time = 365});
  CHECK(check.cutoffs[0].median_odds_ratio().has_value());
  CHECK_FALSE(check.cutoffs[2].median_odds_ratio().has_value());
}

TEST_CASE("a permutation test finds a continuous signal, gives 1 for the null model, and ignores the threads") {
  const auto data = simulate_response({});
  const auto test = [](const auto& cohort, const auto& strategy) {
    return fw::permutation_test(cohort, strategy, fw::KFold{}, fw::MeanSquaredError{}, {.permutations = 19});
  };
  CHECK(test(data, fw::LeastSquares{}).p_value() == 0.05);
  CHECK(test(data, fw::OnColumns{{}, fw::LeastSquares{}}).p_value() == 1);
  CHECK(test(data, fw::LeastSquares{}).mean_permuted().value() ==
        test(data.with_context({.executor = fw::ThreadExecutor{3}}), fw::LeastSquares{}).mean_permuted().value());
  CHECK(
      fw::added_value_test(data, {"x4"}, fw::LeastSquares{}, fw::KFold{}, fw::MeanSquaredError{}, {.permutations = 19})
          .genes_add());
}
