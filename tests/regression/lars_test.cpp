#include <random>

#include "support/regression.hpp"

namespace {

fw::LarsPath path_by(const std::string& method, const fw::RegressionData& data) {
  return method == "lar" ? fw::Lar{}.fit_path(data) : fw::Lasso{}.fit_path(data);
}

/// As R's lars gives them: +j enters and -j leaves, from 1.
void check_knots(const fw::LarsPath& path, const Json& expected) {
  std::vector<Index> actions;
  VectorXd lambda(std::ssize(path.knots()) - 1);
  for (Index k = 0; k < lambda.size(); ++k) {
    for (const Index j : at(path.knots(), k).entering) actions.push_back(j + 1);
    for (const Index j : at(path.knots(), k).leaving) actions.push_back(-j - 1);
    lambda[k] = at(path.knots(), k).lambda;
  }
  CHECK(actions == expected.at("actions").get<std::vector<Index>>());
  check_entries(lambda, expected.at("lambda"), 1e-8);
  CHECK(path.knots().back().lambda == 0);
}

/// At every knot and half way to the next. The first `kept` columns are unpenalized.
void check_conditions(const fw::RegressionData& data, const fw::LarsPath& path, bool lasso, Index kept = 0) {
  const double tolerance = 1e-9 * std::sqrt(path.knots().front().mean_squared_error);
  double previous = path.knots().front().lambda;
  CHECK(path.knots().back().lambda == 0);
  for (const fw::Knot& knot : path.knots()) {
    for (const double lambda : {(std::exchange(previous, knot.lambda) + knot.lambda) / 2, knot.lambda}) {
      const PlainLinear plain(data, path.at_lambda(lambda));
      double miss = 0;
      for (Index j = 0; j < data.columns(); ++j) {
        const double c = plain.correlation[j];
        const double bound = j < kept ? 0 : lambda;
        miss = std::max(miss, plain.beta[j] == 0 ? std::abs(c) - bound
                                                 : std::abs(c - std::copysign(bound, lasso ? plain.beta[j] : c)));
      }
      REQUIRE(miss <= tolerance);
      if (lambda != knot.lambda) continue;
      CHECK(std::abs(plain.mean_squared_error - knot.mean_squared_error) <=
            1e-9 * path.knots().front().mean_squared_error);
      CHECK(plain.beta.tail(data.columns() - kept).lpNorm<1>() == near(knot.l1_norm, 1e-9));
    }
  }
}

}  // namespace

TEST_CASE("the diabetes paths of Efron et al., and their tuning curves") {
  const auto data = diabetes();
  std::vector<int> labels(442);
  for (int i = 0; i < 442; ++i) at(labels, i) = i % 10;
  const Json reference = fixture("reference/linear.json").at("diabetes");
  for (const Json& expected : reference.at("paths")) {
    const fw::LarsPath path = path_by(expected.at("method"), data);
    check_knots(path, expected);
    for (Index k = 0; k < std::ssize(path.knots()); ++k)
      CHECK(442 * at(path.knots(), k).mean_squared_error == near(at(expected.at("rss"), k), 1e-10));
    for (std::size_t k = 0; k < 3; ++k) {
      const VectorXd beta = path.at_fraction(expected.at("fractions")[k]).coefficients();
      for (Index j = 0; j < 10; ++j)
        CHECK(beta[j] == near(expected.at("nonzero_at_fractions")[k].value(data.schema().column_name(j), 0.0), 1e-9));
    }
    const fw::GivenFolds folds{{labels}};
    const auto curve =
        expected.at("method") == "lar"
            ? fw::Tuned{fw::Lar{.index = fw::PathIndex::fraction, .path_length = 21}, folds}.fit(data).tuning()
            : fw::Tuned{fw::Lasso{.index = fw::PathIndex::fraction, .path_length = 21}, folds}.fit(data).tuning();
    check_entries(curve.grid, expected.at("cv_fractions"), 1e-14);
    check_entries(curve.mean, expected.at("cv_pooled_mse"), 1e-10);
  }
}

TEST_CASE("wide paths match R's lars to saturation") {
  std::minstd_rand engine(1);
  MatrixXd x(30, 201);
  for (double& value : x.reshaped()) value = static_cast<double>(engine()) / 2147483647;
  const fw::RegressionData data{x.leftCols(200), x.col(0) - x.col(1) + x.col(200) / 2};
  for (const std::string method : {"lar", "lasso"}) {
    const Json expected = fixture("reference/regression.json").at("wide").at(method);
    const fw::LarsPath path = path_by(method, data);
    check_knots(path, expected);
    check_entries(path.at_fraction(0.5).coefficients(), expected.at("at_half"), 1e-8);
  }
}

TEST_CASE("the hard lasso cases for a continuous outcome") {
  for (const std::string name :
       {"tied-correlations", "duplicate-columns", "sign-flip", "noiseless-wide", "constant-y"}) {
    CAPTURE(name);
    const HardCase hard("lasso-" + name);
    const auto data = fw::regression_data(hard.table, {.response = "y"});
    const fw::LarsPath path = fw::Lasso{}.fit_path(data);
    REQUIRE(path.knots().size() == hard.expected.at("knots").size());
    for (std::size_t k = 0; k < path.knots().size(); ++k) {
      CHECK(path.knots()[k].lambda == near(hard.expected.at("knots")[k], hard.tolerance));
      if (k == 0) continue;
      const VectorXd beta = path.at_lambda((path.knots()[k - 1].lambda + path.knots()[k].lambda) / 2).coefficients();
      std::string active;
      for (Index j = 0; j < beta.size(); ++j)
        if (beta[j] != 0) active += (beta[j] > 0 ? " +" : " -") + data.schema().column_name(j);
      CHECK(active == " " + hard.expected.at("active_below_knot")[k - 1].get<std::string>());
    }
    for (const Json& solution : hard.expected.at("solutions")) {
      const double lambda = solution.at("lambda");
      const auto model = fw::Lasso{.lambda = lambda}.fit(data);
      const PlainLinear plain(data, model);
      check_entries(model.coefficients(), solution.at("coef"), hard.tolerance);
      CHECK(model.intercept() == near(solution.at("intercept"), hard.tolerance));
      CHECK(plain.mean_squared_error / 2 + lambda * plain.beta.lpNorm<1>() ==
            near(solution.at("objective"), hard.tolerance));
    }
  }
}

TEST_CASE("the conditions hold at every knot: tall and wide, with weights, offsets, kept terms and repeated rows") {
  for (int seed = 0; seed < 48; ++seed) {
    CAPTURE(seed);
    const Index columns = std::array<Index, 4>{6, 28, 31, 400}.at(static_cast<std::size_t>(seed % 4));
    auto data = simulate_response({.rows = 30,
                                   .columns = columns,
                                   .weights = seed % 3 == 0,
                                   .offset = seed % 5 == 0,
                                   .seed = static_cast<std::uint64_t>(seed)},
                                  seed % 7 == 0 ? 0 : 1);
    if (seed >= 36) {
      fw::Rows rows = fw::detail::sequence(30);
      rows.insert(rows.end(), {4, 4, 17});
      data = data.subset(rows);
      if (seed % 8 >= 4)
        data = data.with_outcome(fw::RegressionOutcome(data.outcome().response() + VectorXd::LinSpaced(33, 0, 1)));
    }
    const Names keep = seed / 4 % 2 == 0 ? Names{} : Names{"x1", "x2"};
    check_conditions(data, fw::Lasso{.keep = keep}.fit_path(data), true, std::ssize(keep));
    check_conditions(data, fw::Lar{.keep = keep}.fit_path(data), false, std::ssize(keep));
  }
}

TEST_CASE("the conditions hold on small whole numbers, which tie, repeat and stay constant") {
  for (std::uint64_t seed = 0; seed < 600; ++seed) {
    CAPTURE(seed);
    fw::Random random(seed);
    const Index rows = 4 + random.below(7);
    MatrixXd x(rows, 2 + random.below(40));
    VectorXd y(rows);
    for (double& value : x.reshaped()) value = static_cast<double>(random.below(2));
    for (double& value : y) value = static_cast<double>(random.below(3));
    y[0] = 3;
    const fw::RegressionData data{x, y};
    check_conditions(data, fw::Lasso{}.fit_path(data), true);
    check_conditions(data, fw::Lar{}.fit_path(data), false);
  }
}

TEST_CASE("with no noise, LASSO and LAR recover all ten of 3,501 genes, unless a smaller norm fits as well") {
  int recovered = 0;
  for (std::uint64_t seed = 0; seed < 10; ++seed) {
    fw::Random random(seed);
    MatrixXd x(96, 3501);
    for (auto gene : x.colwise()) {
      for (double& value : gene) value = random.normal();
      gene = (gene.array() - gene.mean()).matrix().normalized().eval();
    }
    VectorXd truth = VectorXd::Zero(3501);
    truth.head(10) << 1, 1, 1, 1, 1, -1, -1, -1, -1, -1;
    const fw::RegressionData data{fw::borrow(x), x * truth};
    const auto lasso = fw::Lasso{.fraction = 1}.fit(data);
    CHECK(gap(lasso.predict(data.predictors()), x * truth) < 1e-10);
    if (lasso.coefficients().lpNorm<1>() < 10 - 1e-6) continue;  // then the truth is not the lasso's solution
    for (const auto& model : {lasso, fw::Lar{.fraction = 1}.fit(data)}) {
      CHECK(model.selected().size() == 10);
      CHECK(gap(model.coefficients(), truth) < 1e-9);
    }
    ++recovered;
  }
  CHECK(recovered >= 8);
}

TEST_CASE("a point is the same by step, lambda or fraction, from a path or from fit") {
  const auto data = simulate_response({.rows = 40, .columns = 90});
  const fw::LarsPath path = fw::Lasso{}.fit_path(data);
  const fw::Knot& knot = path.knots().at(7);
  const VectorXd expected = path.at_step(7).coefficients();
  CHECK(gap(fw::Lasso{.step = 7}.fit(data).coefficients(), expected) == 0);
  CHECK(gap(fw::Lasso{.lambda = knot.lambda}.fit(data).coefficients(), expected) < 1e-12);
  CHECK(gap(fw::Lasso{.fraction = knot.l1_norm / path.knots().back().l1_norm}.fit(data).coefficients(), expected) <
        1e-12);
  CHECK(gap(fw::ElasticNet{.lambda = knot.lambda, .penalty = {1}}.fit(data).coefficients(), expected) < 1e-8);
  CHECK(fw::Lar{.step = 7}.fit(data).selected().size() == 7);
  CHECK(has(printed(path.at_fraction(0)), "Nothing predicts"));
  CHECK(has(printed(path), "+x3"));
  for (const fw::PathIndex index : {fw::PathIndex::step, fw::PathIndex::fraction})
    CHECK(fw::Tuned{fw::Lasso{.index = index}}.fit(data).coefficients()[2] > 0.3);

  CHECK_REFUSES(fw::Lasso{}.fit(data), "exactly one of fraction, lambda and step");
  CHECK_REFUSES(fw::Lar{.fraction = 1.5}.fit(data), "fraction is 1.5");
  CHECK_REFUSES(fw::Lasso{.lambda = 1}.fit_path(data), "would ignore them");
  CHECK_REFUSES(path.at_lambda(-1), "lambda is -1");
  CHECK_REFUSES(path.at_step(1).freeze().survival(data.predictors(), {1}), "no survival curves");
}

TEST_CASE("folds found by subtraction equal folds fitted alone, even if one held a column's only variation") {
  const auto base = simulate_response({.rows = 200, .columns = 8, .weights = true, .offset = true});
  MatrixXd x = base.predictors().matrix();
  x.col(4).setConstant(0.1);
  x(0, 4) = 7;
  x(1, 5) = 1e9;
  x.col(6).array() += 1e6;
  const auto data = base.with_predictors(base.predictors().with_values(x, base.schema()));
  const auto curve = fw::Tuned{fw::Lasso{.path_length = 5}, fw::KFold{}}.fit(data).tuning();
  for (Index k = 0; k < 5; ++k)
    CHECK(curve.mean[k] == near(fw::cross_validate(data, fw::Lasso{.lambda = curve.grid[k]}, fw::KFold{})
                                    .pooled(fw::MeanSquaredError{})
                                    .value(),
                                1e-9));
  const auto net = fw::Tuned{fw::ElasticNet{.path_length = 5}, fw::KFold{}}.fit(data).tuning();
  for (Index k = 0; k < 5; ++k)
    CHECK(net.mean[k] == near(fw::cross_validate(data, fw::ElasticNet{.lambda = net.grid[k]}, fw::KFold{})
                                  .pooled(fw::MeanSquaredError{})
                                  .value(),
                              1e-6));
}

TEST_CASE("default tuning is not upset by a near duplicate, or by as many columns as rows") {
  for (const Index columns : {30, 78}) {
    const auto base = simulate_response({.rows = 100, .columns = columns});
    MatrixXd x = base.predictors().matrix();
    x.col(9) = (x.col(8) * 2204.62).array().round() / 1000;  // kilograms again, as pounds
    const auto data = base.with_predictors(base.predictors().with_values(x, base.schema()));
    const auto error = [&](const auto& strategy) {
      return fw::cross_validate(data, fw::Tuned{strategy}, fw::KFold{}).pooled(fw::MeanSquaredError{}).value();
    };
    CHECK(error(fw::Lasso{}) < 1.5);  // the noise alone gives 1, and the mean about 9
    CHECK(error(fw::Lar{}) < 1.5);
  }
  CHECK(fw::Lasso{.index = fw::PathIndex::step}.grid(diabetes()).size() == 13);
}
