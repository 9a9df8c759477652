#include "support/regression.hpp"

namespace {

/// y = 3 + 2 a + 10 [g is v] exactly, and b is a constant.
fw::RegressionData exact_line() {
  return fw::regression_data(fw::parse_table("y,a,g,b\n5,1,u,0\n7,2,u,0\n19,3,v,0\n21,4,v,0\n13,5,u,0\n"),
                             {.response = "y"});
}

}  // namespace

TEST_CASE("one new patient is scored from a table, by name, with only the columns that the model needs") {
  const fw::FrozenModel model = fw::LeastSquares::fit(exact_line()).freeze();
  CHECK(model.needs() == std::set<std::string>{"a", "g"});
  CHECK(model.predict(fw::parse_table("id;G;note;a\n17;v;<none>;2,5\n"))[0] == near(18, 1e-12));
  CHECK_REFUSES(model.predict(fw::parse_table("a,b\n1,0\n")), "has no column \"g\"");
  CHECK_REFUSES(model.predict(fw::parse_table("a,g\n1,w\n")),
                "line 2, column \"g\": \"w\" is a category that the model was not trained on");
  CHECK_REFUSES(model.predict(fw::parse_table("a,g\nhigh,u\n")), "is not a number");
  CHECK_REFUSES(model.predict(fw::parse_table("a,g\nNA,u\n")), "\"a\" is missing in row 1");
}

TEST_CASE("values outside the training range are flagged, by every kind of fitter") {
  const auto check = [](const auto& strategy, const auto& data) {
    const fw::FrozenModel model = strategy.fit(data).freeze();
    CHECK(model.out_of_range(data.predictors()).empty());
    MatrixXd x = data.predictors().matrix().topRows(3);
    x(2, 1) = 99;
    const std::vector<fw::OutOfRange> found = model.out_of_range(fw::Predictors(x));
    REQUIRE(found.size() == 1);
    CHECK((found[0].row == 2 && found[0].term == "x2" && found[0].value == 99));
    CHECK((found[0].lowest == data.column(1).minCoeff() && found[0].highest == data.column(1).maxCoeff()));
  };
  check(fw::Cox{}, simulate({}));
  check(fw::Tuned{fw::CoxLasso{}}, simulate({}));
  check(fw::Pipeline{fw::Dichotomise{{{"x2", 25.0}}}, fw::Cox{}}, simulate({}));
  check(fw::LeastSquares{}, simulate_response({}));
  check(fw::Tuned{fw::Lasso{}}, simulate_response({}));
  check(fw::Tuned{fw::Ridge{}}, simulate_response({}));
  check(fw::Alm{.threshold = 0.5}, simulate_response({}));
  check(fw::Tuned{fw::TwoStageLars{}}, simulate_response({}));
}

TEST_CASE("a model prints as a formula, whose numbers give its risk") {
  CHECK(fw::formula(fw::Pipeline{fw::MedianImpute{}, fw::LeastSquares{}}.fit(exact_line())) ==
        "Where a value is missing, take: a = 3, g = u\n"
        "score = 3\n      + 2 * a\n      + 10 * [g is v]\nwhere [...] is 1 if it holds, and otherwise 0\n");

  const auto model = fw::OnColumns{{"C2"}, fw::Cox{}}.fit(sepsis());
  const std::string text = fw::formula(model, {7});
  const auto after = [&](const std::string& words) { return std::stod(text.substr(text.find(words) + words.size())); };
  const double by_hand =
      1 - std::exp(-after("by time 7 = 1 - exp(-") * std::exp(after("score = ") + after("  + ") * 9));
  CHECK(by_hand == near(1 - model.survival(fw::Predictors(VectorXd{{9}}, {"C2"}), {7})(0, 0), 1e-4));
}

TEST_CASE("threads share one scorer, and it refuses what it cannot score") {
  const auto data = sepsis();
  const auto model = fw::Mfp{.select = 0.15, .alpha = 0.4}.fit(data);
  const fw::Scorer scorer(model.freeze());
  const MatrixXd rows = fw::conform(data.predictors(), scorer.schema()).matrix().transpose();
  VectorXd scores(data.rows());
  fw::ThreadExecutor{4}.run(156, [&](std::size_t i) {
    scores[static_cast<Index>(i)] = scorer.score({rows.col(static_cast<Index>(i)).data(), 2});
  });
  CHECK(gap(scores, model.predict(data.predictors())) == 0);
  CHECK_REFUSES(scorer.score(std::array{1.0}), "1 value for 2 columns");
  CHECK_REFUSES(scorer.score(std::array{1.0, fw::missing}), "\"G2\" is missing");
  CHECK_REFUSES(scorer.score(std::array{1e200, 1.0}), "\"C2\" is 1e+200");
  CHECK_REFUSES(scorer.score(std::array{1.0, 1.0}, 0.5), "without an offset");
}
