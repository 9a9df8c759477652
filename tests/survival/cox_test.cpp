#include "support/fixtures.hpp"
#include "support/simulate.hpp"

namespace {

/// The data of one entry in cox.json.
fw::SurvivalData data_of(const Json& entry) {
  fw::Table table = example_table(entry.at("data"));
  Names terms;
  for (const auto& item : entry.at("zph_km_chisq").items()) terms.push_back(item.key());
  if (entry.at("data") == "lung.csv") {
    fw::Rows rows = fw::detail::sequence(table.rows());
    std::erase_if(rows, [&](Index i) {
      return table.is_missing(i, table.find("wt_loss")) || table.is_missing(i, table.find("ph_ecog"));
    });
    table = table.subset(rows);
  }
  auto data = with_terms(table, terms, {.stratum = has(entry.at("terms"), "strata") ? "grade" : ""});
  if (!has(entry.value("note", ""), "weight")) return data;
  const VectorXd weight = VectorXd::NullaryExpr(data.rows(), [](Index i) { return 0.5 + static_cast<double>(i % 4); });
  return data.with_outcome({data.outcome().time(), data.outcome().event(), {.weight = weight}});
}

VectorXd statistics(const fw::ProportionalHazardsTest& test) {
  VectorXd result = VectorXd::Constant(std::ssize(test.terms) + 1, test.global.statistic);
  for (Index t = 0; t + 1 < result.size(); ++t) result[t] = at(test.terms, t).second.statistic;
  return result;
}

void check_hard_fit(const fw::CoxModel& model, const Json& expected, double tolerance) {
  check_entries(model.coefficients(), expected.at("coef"), tolerance);
  CHECK(model.log_likelihood() == near(expected.at("loglik"), tolerance));
  if (!expected.contains("se")) return;
  check_entries(model.standard_errors(), expected.at("se"), tolerance);
  CHECK(model.null_log_likelihood() == near(expected.at("loglik_null"), tolerance));
}

}  // namespace

TEST_CASE("Cox fits match R") {
  const Json reference = fixture("reference/cox.json");
  REQUIRE(reference.at("fits").size() == 7);
  for (const Json& entry : reference.at("fits")) {
    CAPTURE(entry.at("terms").dump());
    const auto data = data_of(entry);
    const auto model = fw::Cox{.ties = ties_named(entry.at("ties"))}.fit(data);
    CHECK(data.rows() == entry.at("n").get<Index>());
    CHECK(model.status() == fw::FitStatus::converged);
    check_entries(model.coefficients(), entry.at("coefficients"), 1e-7);
    check_entries(model.standard_errors(), entry.at("standard_errors"), 1e-7);
    CHECK(model.log_likelihood() == near(entry.at("loglik"), 1e-11));
    CHECK(model.null_log_likelihood() == near(entry.at("loglik_null"), 1e-11));
    CHECK(model.score_test().statistic == near(entry.at("score_test"), 1e-9));
    CHECK(model.wald_test().statistic == near(entry.at("wald_test"), 1e-7));
    CHECK(model.likelihood_ratio_test().statistic ==
          near(2 * (entry.at("loglik").get<double>() - entry.at("loglik_null").get<double>()), 1e-9));
    check_entries(fw::residuals(model, data).head(10), entry.at("martingale_first_10"), 1e-7);
    check_entries(statistics(fw::test_proportional_hazards(model, data)), entry.at("zph_km_chisq"), 1e-6);
    if (!entry.contains("times")) continue;
    const MatrixXd survival = model.survival(data.predictors(), entry.at("times"));
    for (Index i = 0; i < 3; ++i) check_entries(survival.row(i), at(entry.at("survival_first_3_rows"), i), 1e-7);
  }
}

TEST_CASE("diagnostics match R with ties, strata, weights, an offset and a categorical term together") {
  const Json reference = fixture("reference/diagnostics.json");
  const fw::Table table = example_table("gbsg.csv");
  const auto plain = with_terms(table, {"age", "grade", "nodes"}, {.stratum = "meno", .categorical = {"grade"}});
  const fw::SurvivalData data{
      plain.predictors().matrix(),
      (plain.outcome().time() / 30).array().ceil().matrix(),
      plain.outcome().event(),
      {.schema = plain.schema(),
       .stratum = plain.predictors().stratum(),
       .weight = VectorXd::NullaryExpr(686, [](Index i) { return 0.5 + static_cast<double>(i % 4); }),
       .offset = table.numbers("size") / 100}};
  for (const std::string ties : {"efron", "breslow"}) {
    CAPTURE(ties);
    const Json& expected = reference.at(ties);
    const auto model = fw::Cox{.ties = ties_named(ties)}.fit(data);
    check_entries(model.coefficients(), expected.at("coefficients"), 1e-8);
    check_entries(VectorXd{{model.null_log_likelihood(), model.log_likelihood()}}, expected.at("loglik"), 1e-12);
    const MatrixXd survival = model.survival(data.predictors(), reference.at("times"));
    for (Index j = 0; j < 4; ++j) {
      check_entries(model.covariance().col(j), at(expected.at("covariance"), j), 1e-7);
      CHECK(model.hazard_ratios().at(static_cast<std::size_t>(j)).lower == near(at(expected.at("lower"), j), 1e-8));
      CHECK(model.hazard_ratios().at(static_cast<std::size_t>(j)).p_value == near(at(expected.at("p"), j), 1e-6));
      check_entries(survival.row(j), at(expected.at("survival"), j), 1e-8);
    }
    check_entries(fw::residuals(model, data).head(20), expected.at("martingale"), 1e-7);
    check_entries(fw::residuals(model, data, fw::Residual::deviance).head(20), expected.at("deviance"), 1e-7);
    const auto schoenfeld = fw::schoenfeld_residuals(model, data);
    for (Index k = 0; k < std::ssize(expected.at("schoenfeld")); ++k) {
      const auto row =
          std::find(schoenfeld.rows.begin(), schoenfeld.rows.end(), at(expected.at("schoenfeld_rows"), k).get<Index>());
      check_entries(schoenfeld.values.row(row - schoenfeld.rows.begin()), at(expected.at("schoenfeld"), k), 1e-7);
    }
    for (const auto& [name, scale] : {std::pair{"km", fw::TimeScale::kaplan_meier},
                                      {"rank", fw::TimeScale::rank},
                                      {"identity", fw::TimeScale::identity},
                                      {"log", fw::TimeScale::log}})
      check_entries(statistics(fw::test_proportional_hazards(model, data, scale)), expected.at("zph").at(name), 1e-7);
    CHECK(fw::test_proportional_hazards(model, data).terms.at(1).second.df == 2);
    CHECK(has(printed(model), "grade=3"));
    CHECK(model.selected() == Names{"age", "grade", "nodes"});
  }
}

TEST_CASE("the hard Cox cases") {
  for (const std::string name : {"cox-separation", "cox-aliased", "cox-offset-scale", "cox-exp-overflow",
                                 "cox-time-zero", "cox-all-times-tied", "cox-single-event"}) {
    const HardCase hard(name);
    const auto data = with_all_terms(hard.table);
    for (const std::string ties : {"efron", "breslow"}) {
      CAPTURE(name);
      CAPTURE(ties);
      const auto model = fw::Cox{.ties = ties_named(ties)}.fit(data);
      check_hard_fit(model, hard.expected.at(ties), hard.tolerance);
      CHECK(model.aliased() == hard.expected.value("aliased", Names{}));
      CHECK(model.df() == hard.expected.value("df", data.columns()));
      CHECK(model.infinite() == (name == "cox-separation" ? Names{"x2"} : Names{}));
      CHECK(model.status() ==
            (name == "cox-separation" ? fw::FitStatus::infinite_coefficient : fw::FitStatus::converged));
      if (name == "cox-separation") CHECK(has(printed(model), "-infinite"));
      if (name == "cox-aliased") CHECK(model.coefficients().tail(2).isZero(0));
      if (!hard.parameters.contains("survival_rows")) continue;
      const MatrixXd survival = model.survival(data.predictors(), {hard.parameters.at("survival_time").get<double>()});
      for (std::size_t k = 0; k < hard.parameters.at("survival_rows").size(); ++k)
        CHECK(std::abs(survival(hard.parameters.at("survival_rows")[k].get<Index>() - 1, 0) -
                       hard.expected.at(ties).at("survival")[k].get<double>()) < hard.tolerance);
    }
  }
}

TEST_CASE("times that differ by rounding are tied, unless exact times are asked for") {
  const HardCase hard("cox-near-tied-times");
  for (const bool exact : {false, true}) {
    const auto data = with_terms(hard.table, {"x1"}, {.exact_times = exact});
    if (exact) CHECK(fw::life_table(data.outcome()).size() == 8);
    for (const std::string ties : {"efron", "breslow"})
      check_hard_fit(fw::Cox{.ties = ties_named(ties)}.fit(data), hard.expected.at(exact ? "exact" : "merged").at(ties),
                     hard.tolerance);
  }
}

TEST_CASE("scores are centred at the training means, and Breslow weights equal repeated rows") {
  const auto data = simulate({.days = 8, .strata = 2, .weights = true});
  const fw::Cox breslow{.ties = fw::Ties::breslow};
  const auto model = breslow.fit(data);
  const auto repeated = breslow.fit(repeat_by_weight(data));
  CHECK(std::abs(model.predict(data.predictors()).dot(data.weight())) < 1e-10);
  CHECK(gap(model.standard_errors(), repeated.standard_errors()) < 1e-9);
  CHECK(gap(model.survival(data.predictors(), {0, 2, 5}), repeated.survival(data.predictors(), {0, 2, 5})) < 1e-9);
}

TEST_CASE("the null model's baseline hazard is Nelson-Aalen's") {
  const auto data = simulate({.columns = 0, .days = 8});
  const auto model = fw::Cox{.ties = fw::Ties::breslow}.fit(data);
  CHECK(model.baseline_hazard().cumulative_hazard(3) == near(fw::NelsonAalen(data.outcome())(3).value(), 1e-13));
  CHECK(model.predict(data.predictors()).isZero(0));
  CHECK(model.wald_test().p_value() == 1);
}

TEST_CASE("a column that is constant within strata is aliased") {
  const auto base = simulate({.rows = 300, .strata = 3});
  MatrixXd x = base.predictors().matrix();
  for (Index i = 0; i < x.rows(); ++i) x(i, 1) = 0.1 * base.predictors().stratum().code(i);
  const auto model = fw::Cox{}.fit(base.with_predictors(base.predictors().with_values(x, base.schema())));
  CHECK(model.aliased() == Names{"x2"});
  CHECK(model.status() == fw::FitStatus::converged);
}

TEST_CASE("Cox says what it cannot fit or predict") {
  CHECK(fw::Cox{}.fit(with_all_terms(example_table("nki70.csv"))).status() == fw::FitStatus::not_estimable);
  const auto small = simulate({.rows = 30});
  MatrixXd mostly_constant = MatrixXd::Ones(30, 40);
  mostly_constant.col(5) = small.column(0);
  CHECK(fw::Cox{}.fit(small.with_predictors(fw::Predictors(mostly_constant))).selected() == Names{"x6"});
  CHECK(fw::Cox{.max_iterations = 1}.fit(simulate({})).status() == fw::FitStatus::not_converged);
  CHECK_THROWS_WITH_AS(static_cast<void>(fw::Cox{}.fit(simulate({.columns = 500}))), doctest::Contains("not estimable"),
                       fw::Error);
  CHECK_REFUSES(fw::Cox{}.fit(with_terms(example_table("lung.csv"), {"wt_loss"})), "\"wt_loss\" is missing in row 1");
  const auto gbsg = with_all_terms(example_table("gbsg.csv"));
  CHECK_THROWS_WITH_AS(static_cast<void>(fw::Cox{}.fit(gbsg).survival(gbsg.predictors(), {3000})),
                       doctest::Contains("follow-up ends at 2659"), fw::Error);
  const auto plain = simulate({});
  CHECK_REFUSES(fw::Cox{}.fit(simulate({.offset = true})).predict(plain.predictors()), "trained with an offset");
  CHECK_REFUSES(fw::Cox{}.fit(simulate({.strata = 2})).survival(plain.predictors(), {1}), "give the stratum");
  CHECK_REFUSES(fw::test_proportional_hazards(fw::Cox{}.fit(plain), simulate({.seed = 2})), "training data");
}
