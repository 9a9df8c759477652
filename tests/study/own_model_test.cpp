#include <foldwise/report/results.hpp>

#include "support/fixtures.hpp"
#include "support/simulate.hpp"

namespace {

/// Its model has `predict` and nothing else, and goes by the columns' positions.
struct SumOfThree {
  struct Model {
    [[nodiscard]] static VectorXd predict(const fw::Predictors& x) {
      return x.column(0) + x.column(1) / 2 + x.column(2) / 3;
    }
  };
  [[nodiscard]] static Model fit(const fw::SurvivalData& /*train*/) { return {}; }
};

}  // namespace

TEST_CASE("the workflow and its report take a model that offers nothing but scores") {
  const auto data = simulate({.rows = 100});
  const auto test = simulate({.rows = 100, .seed = 2});
  const fw::Recommendation<fw::SurvivalData> list{{{"Null", fw::OnColumns{{}, fw::Cox{}}}, {"Mine", SumOfThree{}}}};
  const auto reversed = test.with_predictors(fw::conform(test.predictors(), {"x4", "x3", "x2", "x1"}));
  const auto analysis =
      fw::analyse(data, list, {.schemes = {.horizons = {0.5}, .repeats = 1}, .omitted = data, .test = reversed});
  REQUIRE(analysis.chosen == "Mine");
  const fw::TimeAuc auc{.time = 0.5};
  CHECK(analysis.nested_figure.value() ==
        near(auc(data.outcome(), SumOfThree::Model::predict(data.predictors())).value(), 1e-12));
  CHECK((analysis.surprise ? analysis.surprise->test.value() : fw::missing) ==
        auc(test.outcome(), SumOfThree::Model::predict(test.predictors())).value());
  CHECK(fw::verdict(analysis).has("predicts"));
  CHECK(has(printed(analysis), "Mine"));
  CHECK(REFUSAL(fw::model_to_json(analysis.model)).code == "not_offered");

  const std::filesystem::path folder =
      std::filesystem::temp_directory_path() / fw::detail::concat("foldwise-own-", std::random_device{}());
  fw::write_results(analysis, fw::make_report(analysis, "title"), folder);
  CHECK(has(fw::detail::read_file(folder / "report.html"), "ROC curve at time 0.5"));
  CHECK_FALSE(std::filesystem::exists(folder / "model.json"));
  std::filesystem::remove_all(folder);
}

TEST_CASE("an erased strategy behaves as the typed one does") {
  using Any = fw::AnyStrategy<fw::SurvivalData>;
  const auto data = simulate({.rows = 100});
  const auto same = [&](const auto& typed, const auto& erased) {
    CHECK(gap(typed.fit(data).predict(data.predictors()), erased.fit(data).predict(data.predictors())) == 0);
  };
  const fw::OnColumns selector{{"x1"}, fw::Cox{}};
  const fw::CoxRidge ridge{
      .lambda = 0.1, .keep = {"x4"}, .term_weights = {{"x1", 3.0}, {"x2", 2.0}}, .ties = fw::Ties::breslow};
  CHECK(fw::SelectThenRefit{selector, Any(ridge)}.fit(data).selected() == Names{"x1", "x4"});
  same(fw::SelectThenRefit{selector, ridge}, fw::SelectThenRefit{Any(selector), Any(ridge)});

  // The lasso picks one of the two powers, which their common source alone would not show.
  const fw::FractionalPolynomials powers{{{"x1", {1, 3}}}};
  const fw::CoxLasso lasso{.lambda = 0.1};
  same(fw::Pipeline{powers, fw::SelectThenRefit{lasso, fw::Cox{}}},
       fw::Pipeline{powers, fw::SelectThenRefit{Any(lasso), fw::Cox{}}});

  const auto tied = simulate({.days = 5});
  CHECK(fw::residuals(Any(ridge).fit(tied), tied) == fw::residuals(ridge.fit(tied), tied));
}

TEST_CASE("a strategy that cannot be copied can be erased") {
  struct MoveOnly {
    std::unique_ptr<fw::Cox> fitter = std::make_unique<fw::Cox>();
    [[nodiscard]] auto fit(const fw::SurvivalData& train) const { return fitter->fit(train); }
  };
  const auto data = simulate({});
  fw::AnyStrategy<fw::SurvivalData> erased = MoveOnly{};
  erased.forget_terms([](const std::string& /*term*/) { return true; });
  CHECK(gap(erased.fit(data).coefficients(), fw::Cox{}.fit(data).coefficients()) == 0);
}
