#include "support/regression.hpp"

TEST_CASE("least squares matches R's lm") {
  const Json expected = fixture("reference/regression.json").at("least_squares");
  const auto model = fw::LeastSquares::fit(diabetes());
  const auto tests = model.tests();
  for (std::size_t k = 0; k < 11; ++k)
    check_entries(
        VectorXd{{tests[k].coefficient, tests[k].standard_error, tests[k].lower, tests[k].upper, tests[k].p_value}},
        expected.at("table")[k], 1e-9);
  CHECK(model.residual_sd() == near(expected.at("sigma"), 1e-12));
  CHECK(model.r_squared() == near(expected.at("r_squared"), 1e-12));
  CHECK(model.p_value() == near(expected.at("p"), 1e-9));
  CHECK(has(printed(model), "on 431 df"));
}

TEST_CASE("a straight line by hand, with weights as counts and aliased columns left out") {
  // As rows (0, 1), (1, 2), (1, 2), (2, 5): Sxx = 2, Sxy = 4, RSS = 1 on 2 df, and the mean of x is 1.
  const fw::RegressionData data{MatrixXd{{0}, {1}, {2}}, VectorXd{{1, 2, 5}}, {.weight = VectorXd{{1, 2, 1}}}};
  const auto aliased =
      fw::LeastSquares::fit({MatrixXd{{0, 7, 3}, {1, 7, 1}, {1, 7, 1}, {2, 7, -1}}, VectorXd{{1, 2, 2, 5}}});
  for (const auto& model : {fw::LeastSquares::fit(data), aliased}) {
    CHECK(model.coefficients()[0] == near(2, 1e-14));
    CHECK(model.standard_errors()[0] == near(0.5, 1e-14));
    CHECK(model.intercept() == near(0.5, 1e-14));
    CHECK(model.tests()[0].standard_error == near(std::sqrt(0.5 * (1.0 / 4 + 1.0 / 2)), 1e-14));
  }
  CHECK(aliased.aliased() == Names{"x2", "x3"});
  CHECK_THROWS_WITH_AS(static_cast<void>(fw::LeastSquares::fit(simulate_response({.columns = 60}))),
                       doctest::Contains("not estimable"), fw::Error);
}

TEST_CASE("ridge and elastic net match glmnet") {
  const Json reference = fixture("reference/regression.json");
  const auto check = [&](const auto& model, const char* name) {
    VectorXd all(11);
    all << model.intercept(), model.coefficients();
    check_entries(all, reference.at(name), 1e-7);
  };
  check(fw::Ridge{.lambda = 2}.fit(diabetes()), "ridge");
  check(fw::ElasticNet{.lambda = 2}.fit(diabetes()), "elastic_net");
}

TEST_CASE("linear paths meet the KKT conditions, whatever the units of the response") {
  for (const Index columns : {8, 30, 600}) {
    for (const double alpha : {1.0, 0.1, 0.0}) {
      for (const double unit : {1e-6, 1e6}) {
        auto base = simulate_response({.rows = 40, .columns = columns, .weights = true});
        MatrixXd x = base.predictors().matrix();
        x.col(5) = x.col(1) - x.col(2);
        x.col(6).setConstant(0.1);
        base = base.with_predictors(base.predictors().with_values(x, base.schema()));
        const auto data = base.with_outcome(fw::RegressionOutcome(unit * base.outcome().response(), base.weight()));
        const double sd = std::sqrt(PlainLinear(data, fw::Lasso{.step = 0}.fit(data)).mean_squared_error);
        const auto path = fw::ElasticNet{.penalty = {alpha}, .keep = {"x1"}}.fit_path(data);
        CHECK(path.kkt_residuals().maxCoeff() <= 1e-6);
        for (const Index k : {0, 30, 98}) {
          const PlainLinear plain(data, path.at(k));
          const double lambda = path.lambdas()[k];
          double miss = std::abs(plain.correlation[0]);
          for (Index j = 1; j < columns; ++j) {
            const double pull = plain.correlation[j] - lambda * (1 - alpha) * plain.beta[j] / sd;
            miss = std::max(miss, plain.beta[j] == 0 ? std::abs(pull) - lambda * alpha
                                                     : std::abs(pull - std::copysign(lambda * alpha, plain.beta[j])));
          }
          CHECK(miss <= 1e-6 * lambda);
        }
      }
    }
  }
}

TEST_CASE("ALM matches R, and with nothing selected predicts the mean") {
  const auto data = diabetes();
  const Json reference = fixture("reference/linear.json").at("diabetes");
  for (const Json& expected : reference.at("alm")) {
    const auto model = fw::Alm{.threshold = expected.at("threshold").get<double>()}.fit(data);
    CHECK(model.selected().size() == expected.at("selected").get<std::size_t>());
    check_entries(model.predict(data.predictors()).head(5), expected.at("predictions_first_5"), 1e-11);
  }
  const fw::LinearPath path = fw::Alm{}.fit_path(data);
  CHECK(path.at(0).predict(data.predictors())[7] == near(data.outcome().response().mean(), 1e-14));
  CHECK(path.at(1).selected() == Names{"bmi"});
  const auto light =
      data.with_outcome(fw::RegressionOutcome(data.outcome().response(), VectorXd::Constant(442, 1.0 / 442)));
  CHECK_THROWS_WITH_AS(static_cast<void>(fw::Alm{}.fit_path(light)), doctest::Contains("weights count as rows"),
                       fw::Error);
  CHECK_REFUSES(fw::Alm{}.fit(data), "threshold is not set");
  CHECK_REFUSES(fw::Alm{.threshold = 5}.fit(data), "threshold is 5");
}

TEST_CASE("with kept terms, ALM averages the least-squares fits that add one gene to them") {
  const auto data = simulate_response({.columns = 30, .weights = true, .offset = true});
  VectorXd sum = VectorXd::Zero(60);
  int count = 0;
  for (Index j = 2; j < 30; ++j) {
    const auto single = fw::OnColumns{{"x1", "x2", data.schema().column_name(j)}, fw::LeastSquares{}}.fit(data);
    if (single.model.tests().back().p_value >= 0.1) continue;
    sum += single.predict(data.predictors());
    ++count;
  }
  REQUIRE(count > 1);
  REQUIRE(count < 28);
  CHECK(gap(fw::Alm{.threshold = 0.1, .keep = {"x1", "x2"}}.fit(data).predict(data.predictors()), sum / count) < 1e-10);
}

TEST_CASE("bad responses are refused with the place and the value") {
  const auto from = [](const std::string& rows) {
    return fw::regression_data(fw::parse_table("y,x\n" + rows), {.response = "y"});
  };
  CHECK_REFUSES(from("1,2\nhigh,3\n"), "line 3, column \"y\": \"high\" is not a number");
  CHECK_REFUSES(from("1,2\nInf,3\n"), "\"Inf\" is infinite");
  CHECK_REFUSES(from("1,2\nNA,3\n"), "`drop_incomplete`");
  CHECK_REFUSES(fw::Lasso{}.fit_path(from("1,2\n2,\n3,1\n")), "\"x\" is missing in row 2");
  CHECK_REFUSES((fw::RegressionData{MatrixXd(2, 0), VectorXd{{1, fw::missing}}}), "response in row 2 is nan");
  CHECK_REFUSES((fw::RegressionData{MatrixXd(2, 0), VectorXd{{1, 2}}, {.stratum = std::vector{1, 2}}}), "no strata");
  CHECK_REFUSES(fw::compare(from("4,2\n4,3\n"), {{"mean", fw::LeastSquares{}}}, {}), "is 4 in every row");
}
