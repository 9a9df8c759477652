#include "support/regression.hpp"

TEST_CASE("Rubin's rules match mice, and the joint test matches mitml") {
  const Json expected = fixture("reference/validation.json").at("rubin");
  MatrixXd estimates(3, 4);
  MatrixXd within(3, 3);
  for (Index k = 0; const Json& column : expected.at("estimates")) estimates.col(k++) = vector_of(column);
  for (Index k = 0; const Json& column : expected.at("within")) within.col(k++) = vector_of(column);
  const std::vector<fw::Term> terms{{"age"}, {"both", {"none", "meal_cal", "wt_loss"}}};
  const fw::PooledFit pooled(terms, estimates, within, expected.at("complete_df"));
  for (std::size_t j = 0; j < 3; ++j) {
    const auto row = pooled.test(static_cast<Index>(j));
    CHECK(row.standard_error == near(expected.at("standard_error").at(j), 1e-9));
    CHECK(row.df == near(expected.at("df").at(j), 1e-9));
    CHECK(row.p_value == near(expected.at("p").at(j), 1e-9));
    CHECK(row.lower == near(expected.at("lower").at(j), 1e-9));
    CHECK(row.missing_information == near(expected.at("missing_information").at(j), 1e-9));
  }
  const auto joint = [&](double df) { return fw::PooledFit(terms, estimates, within, df).p_value("both"); };
  CHECK(joint(1e15) == near(expected.at("joint_p"), 1e-9));  // mitml's is for a large sample
  CHECK(joint(5) > joint(1e15));
}

TEST_CASE("completed sets keep what was observed, and take the rest from observed rows, categories whole") {
  const auto whole = with_all_terms(example_table("rotterdam.csv"));
  MatrixXd x = whole.predictors().matrix();
  const Index size = whole.schema().first_column(whole.schema().find("size", ""));
  for (Index i = 0; i < x.rows(); i += 3) x.row(i).segment(size, 2).setConstant(fw::missing);
  for (Index i = 0; i < x.rows(); i += 4) x(i, 1) = fw::missing;
  x.col(0).setConstant(fw::missing);
  const auto data = whole.with_predictors(whole.predictors().with_values(x, whole.schema()));
  const auto imputed = fw::ChainedEquations{.imputations = 2, .cycles = 2}.impute(data);
  for (const auto& completed : imputed.completed) {
    const MatrixXd values = completed.predictors().matrix();
    CHECK(gap(x.array().isNaN().select(values, x), values) == 0);
    CHECK((values.array() == values.array().round()).all());
    CHECK(values.middleCols(size, 2).rowwise().sum().maxCoeff() == 1);
    CHECK(gap(values.middleCols(size, 2).colwise().mean(),
              whole.predictors().matrix().middleCols(size, 2).colwise().mean()) < 0.02);
    CHECK((values.col(1) - whole.column(1)).norm() <
          0.45 * 13 * std::sqrt(2 * 2982.0));  // blind draws give 0.5; age has an SD of 13
  }
  CHECK(gap(imputed.completed[0].column(1), imputed.completed[1].column(1)) > 0);
}

TEST_CASE("new rows get their conditional means, whatever the other rows and outcomes") {
  // x1 = a, x2 = a + b, x3 = a + b + c, so E(x1, x2 | x3) = (1/3, 2/3) x3 and E(x2 | x1, x3) is their midpoint.
  fw::Random random(1);
  MatrixXd x = MatrixXd::NullaryExpr(20000, 3, [&] { return random.normal(); });
  x.col(1) += x.col(0);
  x.col(2) += x.col(1);
  const auto step = fw::ChainedEquations{}.impute(fw::RegressionData{x, x.col(0)}).step;
  const fw::Predictors fresh(MatrixXd{{fw::missing, fw::missing, 3}, {1, fw::missing, -2}});
  CHECK(gap(step.apply(fresh).matrix(), MatrixXd{{1, 2, 3}, {1, -0.5, -2}}) < 0.05);
  CHECK(gap(step.apply(fresh.subset({1})).matrix(), step.apply(fresh).matrix().row(1)) == 0);

  const auto lung = with_all_terms(example_table("lung.csv"), {"inst"});
  const fw::MultiplyImputed strategy{fw::Cox{}, {.imputations = 3}};
  const fw::detail::SameSplits split{{{.test = fw::detail::sequence(60)}}};
  VectorXd time = lung.outcome().time();
  time.head(60).reverseInPlace();
  CHECK(gap(fw::cross_validate(lung, strategy, split).folds()[0].scores,
            fw::cross_validate(lung.with_outcome({time, lung.outcome().event()}), strategy, split).folds()[0].scores) ==
        0);
}

TEST_CASE("an imputed model averages its members, zeros included, and freezes to the same bits") {
  const auto lung = with_all_terms(example_table("lung.csv"), {"inst"});
  const auto lasso = fw::MultiplyImputed{fw::CoxLasso{.lambda = 0.03}}.fit(lung);
  VectorXd mean = VectorXd::Zero(lung.columns());
  for (const auto& member : lasso.model.models) mean += member.coefficients() / 10;
  CHECK(gap(lasso.coefficients(), mean) < 1e-15);
  const auto curved = fw::MultiplyImputed{fw::Mfp{.select = 1, .alpha = 0.5}, {.imputations = 3}}.fit(lung);
  CHECK(gap(curved.freeze().predict(lung.predictors()), curved.predict(lung.predictors())) == 0);
  CHECK(gap(curved.freeze().survival(lung.predictors(), {365}), curved.survival(lung.predictors(), {365})) == 0);
  CHECK_REFUSES(curved.coefficients(), "no mean");

  const auto complete = fw::MultiplyImputed{fw::LeastSquares{}}.fit(diabetes());
  CHECK(complete.pooled().test(2).standard_error ==
        near(fw::LeastSquares::fit(diabetes()).standard_errors()[2], 1e-12));
  CHECK_REFUSES(fw::MultiplyImputed{fw::Cox{}}.fit(simulate({.rows = 10, .columns = 2001})), "at most 2000 columns");
}

TEST_CASE("backward selection by pooled Wald tests stops when every term left is under the level") {
  const auto lung = with_all_terms(example_table("lung.csv"), {"inst"});
  const auto model = fw::ImputedBackward<>{.stay = 0.05, .keep = {"age"}}.fit(lung);
  const Names left = model.selected();
  CHECK(fw::detail::contains(left, "sex"));
  CHECK(fw::detail::contains(left, "age"));
  CHECK_FALSE(fw::detail::contains(left, "meal_cal"));
  for (const std::string& name : left) CHECK((name == "age" || model.pooled().p_value(name) <= 0.05));
  CHECK(has(printed(model), "unadjusted"));
  CHECK(fw::ImputedBackward{fw::LeastSquares{}, 0.001}.fit(simulate_response({.columns = 6})).selected() ==
        Names{"x1", "x2", "x3"});
}
