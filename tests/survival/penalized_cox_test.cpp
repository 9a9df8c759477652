#include "support/fixtures.hpp"
#include "support/plain_cox.hpp"
#include "support/simulate.hpp"

namespace {

/// Checks solutions along the path against the optimality conditions from the definition.
void check_path(const fw::SurvivalData& data, const fw::CoxElasticNet& strategy, const VectorXd& weights) {
  const auto path = strategy.fit_path(data);
  const MatrixXd scores = path.predict(data.predictors());
  CHECK(path.kkt_residuals().maxCoeff() <= 1e-6);
  for (Index k = 0; k < path.size(); k += std::max<Index>(1, (path.size() - 1) / 9)) {
    CAPTURE(k);
    const auto model = path.at(k);
    const PlainPenalized plain(data, model.coefficients(), model.lambda(), strategy.penalty.alpha, weights,
                               strategy.ties);
    CHECK(model.status() == fw::FitStatus::converged);
    CHECK(plain.kkt_residual <= 1e-6);
    CHECK(std::abs(plain.kkt_residual - model.kkt_residual()) < 1e-8);
    CHECK(gap(scores.col(k), model.predict(data.predictors())) < 1e-10);
  }
}

}  // namespace

TEST_CASE("every penalty matches the reference") {
  const Json reference = fixture("reference/penalized_cox.json");
  int checked = 0;
  for (const Json& entry : reference.at("fits")) {
    const std::string penalty = entry.at("penalty");

    CAPTURE(entry.dump());
    const std::string file = entry.at("data");
    const auto data = with_all_terms(example_table(file), has(file, "sepsis") ? Names{"id", "plate", "C0"} : Names{});
    const double lambda = entry.at("lambda");
    const fw::Ties ties = ties_named(entry.at("ties"));
    const auto model = penalty == "lasso"            ? fw::CoxLasso{.lambda = lambda, .ties = ties}.fit(data)
                       : penalty == "ridge"          ? fw::CoxRidge{.lambda = lambda, .ties = ties}.fit(data)
                       : penalty == "scad"           ? fw::CoxScad{.lambda = lambda, .ties = ties}.fit(data)
                       : penalty == "adaptive lasso" ? fw::CoxAdaptiveLasso{.lambda = lambda, .ties = ties}.fit(data)
                                                     : fw::CoxElasticNet{.lambda = lambda, .ties = ties}.fit(data);
    CHECK(model.selected().size() == entry.at("nonzero").size());
    for (Index j = 0; j < data.columns(); ++j)
      CHECK(model.coefficients()[j] == near(entry.at("nonzero").value(data.schema().column_name(j), 0.0), 1e-7));
    ++checked;
  }
  CHECK(checked == 40);
}

TEST_CASE("the hard lasso cases") {
  for (const std::string name :
       {"cox-time-zero", "cox-all-times-tied", "cox-single-event", "coxlasso-wide-tiny-lambda"}) {
    CAPTURE(name);
    const HardCase hard(name);
    const auto data = with_all_terms(hard.table);
    CHECK(fw::CoxLasso{.ties = fw::Ties::breslow}.grid(data)[0] ==
          near(hard.expected.at("lasso").at("lambda_max"), 1e-10));
    for (const Json& solution : hard.expected.at("lasso").at("solutions")) {
      const double lambda = solution.at("lambda");
      const auto model = fw::CoxLasso{.lambda = lambda, .ties = fw::Ties::breslow}.fit(data);
      CHECK(model.status() == fw::FitStatus::converged);
      check_entries(model.coefficients(), solution.at("coef"), hard.tolerance);
      CHECK(model.selected().size() == solution.at("nonzero").get<std::size_t>());
      CHECK(PlainPenalized(data, model.coefficients(), lambda, 1, VectorXd::Ones(data.columns()), fw::Ties::breslow)
                .objective == near(solution.at("objective"), 1e-10));
    }
  }
}

TEST_CASE("paths meet the KKT conditions for every shape and penalty, with ties, strata, weights and offsets") {
  int seed = 0;
  for (const auto& shape : {std::pair{80, 6}, {60, 45}, {40, 600}, {300, 40}}) {
    const auto [rows, columns] = shape;
    for (const double alpha : {1.0, 0.5, 0.02, 0.0}) {
      for (const bool elaborate : {false, true}) {
        CAPTURE(shape.second);
        CAPTURE(alpha);
        CAPTURE(elaborate);
        const auto data = simulate({.rows = rows,
                                    .columns = columns,
                                    .days = elaborate ? 10 : 0,
                                    .strata = elaborate ? 2 : 0,
                                    .weights = elaborate,
                                    .offset = elaborate,
                                    .seed = static_cast<std::uint64_t>(++seed)});
        fw::CoxElasticNet strategy{.penalty = {alpha}, .path_length = elaborate ? 10 : 100};
        VectorXd weights = VectorXd::Ones(columns);
        if (elaborate) {
          strategy.keep = {"x4"};
          strategy.term_weights = {{"x1", 3}, {"x2", 0.1}, {"x5", 0}};
          weights.head(5) << 3, 0.1, 1, 0, 0;
        }
        check_path(data, strategy, weights);
      }
    }
  }
}

TEST_CASE("duplicate, constant and repeated rows and columns do not disturb a path") {
  for (const Index columns : {8, 90}) {
    const auto base = simulate({.rows = 40, .columns = columns});
    MatrixXd x = base.predictors().matrix();
    x.col(4) = x.col(0);
    x.col(5) = 1 - 3 * x.col(1).array();
    x.col(6).setConstant(0.1);
    fw::Rows rows = fw::detail::sequence(40);
    rows.insert(rows.end(), {3, 3, 9, 20});
    const auto data = base.with_predictors(base.predictors().with_values(x, base.schema())).subset(rows);
    for (const double alpha : {1.0, 0.3, 0.0}) check_path(data, {.penalty = {alpha}}, VectorXd::Ones(columns));
    const VectorXd beta = fw::CoxLasso{.lambda = 0.03}.fit(data).coefficients();
    CHECK(beta[0] != 0);
    CHECK(beta.segment(4, 3).isZero(0));
  }
}

TEST_CASE("a path starts from the kept terms alone, and just there") {
  const auto data = simulate({.rows = 100, .columns = 50});
  const auto path = fw::CoxLasso{.keep = {"x9", "x2"}}.fit_path(data);
  const auto kept = fw::OnColumns{{"x2", "x9"}, fw::Cox{}}.fit(data);
  CHECK(path.at(0).selected() == Names{"x2", "x9"});
  CHECK(gap(path.at(0).survival(data.predictors(), {0.5, 1}), kept.survival(data.predictors(), {0.5, 1})) < 1e-7);
  CHECK(fw::CoxLasso{.lambda = 0.9999 * path.lambdas()[0], .keep = {"x9", "x2"}}.fit(data).selected().size() == 3);
  CHECK(fw::CoxLasso{.lambda = 0.01, .term_weights = {{"x1", fw::detail::infinity}}}.fit(data).coefficients()[0] == 0);
}

TEST_CASE("a penalized model's survival uses the baseline hazard at its own scores") {
  for (const Index columns : {5, 100}) {
    const auto data = simulate({.columns = columns, .days = 9});
    const auto model = fw::CoxRidge{}.fit_path(data).at(60);
    const fw::SurvivalData fixed{
        MatrixXd(60, 0), data.outcome().time(), data.outcome().event(), {.offset = model.predict(data.predictors())}};
    CHECK(gap(model.survival(data.predictors(), {2, 4}), fw::Cox{}.fit(fixed).survival(fixed.predictors(), {2, 4})) <
          1e-10);
  }
}

TEST_CASE("trouble among kept terms, and a penalty too small to reach, are reported") {
  const auto separated =
      fw::CoxLasso{.lambda = 0.01, .keep = {"x2"}}.fit(with_all_terms(HardCase("cox-separation").table));
  CHECK(separated.status() == fw::FitStatus::infinite_coefficient);
  CHECK(separated.infinite() == Names{"x2"});
  const auto aliased =
      fw::CoxRidge{.lambda = 0.1, .keep = {"x1", "x2", "x3"}}.fit(with_all_terms(HardCase("cox-aliased").table));
  CHECK(aliased.aliased() == Names{"x3"});
  CHECK(aliased.coefficients()[0] == near(HardCase("cox-aliased").expected.at("efron").at("coef")[0], 1e-7));
  CHECK(fw::CoxLasso{.lambda = 1e-20}.fit(simulate({})).status() == fw::FitStatus::not_converged);
}

TEST_CASE("a rare kept category with no events is flagged, and the rest of the path still converges") {
  const auto base = simulate({.rows = 50, .columns = 400});
  MatrixXd x = base.predictors().matrix();
  for (Index i = 0; i < 50; ++i) x(i, 9) = i % 3 == 0 && base.outcome().event()[i] == 0 ? 1 : 0;
  const auto data = base.with_predictors(base.predictors().with_values(x, base.schema()));
  for (const double alpha : {1.0, 0.05, 0.0}) {
    const auto path = fw::CoxElasticNet{.penalty = {alpha}, .keep = {"x10"}}.fit_path(data);
    for (Index k = 0; k < path.size(); ++k) CHECK(path.status(k) == fw::FitStatus::infinite_coefficient);
  }
}

TEST_CASE("options out of range are refused") {
  const auto data = simulate({});
  CHECK_REFUSES(fw::CoxLasso{}.fit(data), "CoxLasso: lambda is not set");
  CHECK_REFUSES(fw::CoxLasso{.lambda = -1}.fit(data), "lambda is -1");
  CHECK_REFUSES(fw::CoxLasso{.lambda = 0.1}.fit_path(data), "would ignore it");
  CHECK_REFUSES(fw::CoxRidge{.min_lambda_ratio = 2}.fit_path(data), "CoxRidge: min_lambda_ratio is 2");
  CHECK_REFUSES(fw::CoxLasso{.path_length = 0}.fit_path(data), "path_length is 0");
  CHECK_REFUSES(fw::CoxElasticNet{.penalty = {fw::missing}}.fit_path(data), "alpha is nan");
  CHECK_REFUSES(fw::CoxLasso{.keep = {"age"}}.fit_path(data), "keep needs the predictor \"age\"");
  CHECK_REFUSES((fw::CoxLasso{.term_weights = {{"x1", -1}}}.fit_path(data)), "weight of \"x1\" is -1");
  CHECK_REFUSES(fw::CoxLasso{}.fit_path(data, VectorXd{{0.1, 0.2}}), "less than the one before");
  CHECK_REFUSES(fw::CoxLasso{}.fit_path(data).at(100), "less than 100");
}

TEST_CASE("tall paths, which take a step for the next penalty ahead of time, meet the conditions at every penalty") {
  const auto data = simulate({.rows = 1500, .columns = 160, .days = 25, .strata = 30, .weights = true});
  for (const double alpha : {1.0, 0.3}) {
    const auto path = fw::CoxElasticNet{.penalty = {alpha}, .path_length = 40}.fit_path(data);
    REQUIRE((path.at(30).coefficients().array() != 0).count() * data.rows() >= 200'000);
    for (Index k = 28; k < 40; ++k)
      CHECK(PlainPenalized(data, path.at(k).coefficients(), path.lambdas()[k], alpha, VectorXd::Ones(160),
                           fw::Ties::efron)
                .kkt_residual <= 1e-6);
  }
}
