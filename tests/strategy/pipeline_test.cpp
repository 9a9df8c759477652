#include "support/fixtures.hpp"
#include "support/simulate.hpp"

namespace {

/// Replaces the predictors by the sum of two, and counts its fits.
struct SumOfTwo {
  int* fits;

  struct Step {
    [[nodiscard]] static fw::Predictors apply(const fw::Predictors& x) {
      return x.with_values(x.column("x1") + x.column("x3"),
                           std::vector<fw::Term>{{.name = "sum", .sources = {"x1", "x3"}}});
    }
  };

  [[nodiscard]] Step fit(const fw::SurvivalData& /*train*/) const {
    ++*fits;
    return {};
  }
  bool operator==(const SumOfTwo&) const = default;
};

}  // namespace

static_assert(fw::Transform<fw::MedianImpute, fw::SurvivalData> && !fw::Transform<fw::Cox, fw::SurvivalData>);
static_assert(fw::PathStrategy<fw::Pipeline<fw::MedianImpute, fw::CoxLasso>, fw::SurvivalData>);
static_assert(!fw::PathStrategy<fw::Pipeline<fw::MedianImpute, fw::Cox>, fw::SurvivalData>);

TEST_CASE("a pipeline equals its steps by hand, and freezes to the same bits") {
  const auto data = with_all_terms(example_table("lung.csv"));
  const Names terms{"sex", "meal_cal", "wt_loss"};
  const auto model = fw::Pipeline{fw::KeepTerms{terms}, fw::MedianImpute{}, fw::Cox{}}.fit(data);

  const auto narrow = with_terms(example_table("lung.csv"), terms);
  MatrixXd x = narrow.predictors().matrix();
  x.col(1) = x.col(1).array().isNaN().select(975, x.col(1));  // the medians that R's summary(lung) gives
  x.col(2) = x.col(2).array().isNaN().select(7, x.col(2));
  CHECK(gap(model.coefficients(), fw::Cox{}.fit({x, data.outcome().time(), data.outcome().event()}).coefficients()) ==
        0);

  const fw::FrozenModel frozen = model.freeze();
  CHECK(frozen.steps.size() == 2);
  CHECK(frozen.schema().term_names() == terms);
  CHECK(frozen.selected() == terms);
  CHECK(gap(frozen.survival(narrow.predictors(), {100, 365}), model.survival(data.predictors(), {100, 365})) == 0);
}

TEST_CASE("a pipeline can be tuned, and is then refitted in each inner fold") {
  int fits = 0;
  const auto model = fw::Tuned{fw::Pipeline{SumOfTwo{&fits}, fw::CoxLasso{}}, fw::KFold{.folds = 4}}.fit(simulate({}));
  CHECK(fits == 1 + 4 + 1);  // the grid, the folds, the final model
  CHECK(model.selected() == Names{"x1", "x3"});
}

TEST_CASE("a tuned pipeline treats ties as its fitter does, and says when its inner folds are at fault") {
  const auto data = simulate({.days = 3, .batches = 5});
  const fw::CoxLasso lasso{.path_length = 10, .ties = fw::Ties::breslow};
  CHECK(fw::Tuned{fw::Pipeline{fw::MedianImpute{}, lasso}}.fit(data).tuning().mean ==
        fw::Tuned{lasso, fw::StratifiedKFold{}, fw::PartialLikelihood{fw::Ties::breslow}}.fit(data).tuning().mean);
  CHECK_REFUSES(fw::cross_validate(data, fw::Tuned{lasso, fw::BatchKFold{}}, fw::BatchKFold{}), "inner folds");
}

TEST_CASE("a missing category is imputed whatever other rows come with it") {
  const auto from = [](const std::string& rows) {
    return fw::survival_data(fw::parse_table("t,e,sex\n" + rows), {.time = "t", .event = "e"});
  };
  const auto model = fw::Pipeline{fw::MedianImpute{}, fw::Cox{}}.fit(from("1,1,m\n2,1,f\n3,1,m\n4,1,f\n5,1,f\n"));
  const double female = model.predict(from("1,1,f\n").predictors())[0];
  CHECK(female < model.predict(from("1,1,m\n").predictors())[0]);
  for (const char* rows : {"1,1,NA\n", "1,1,NA\n1,1,m\n", "1,1,NA\n1,1,m\n1,1,f\n"})
    CHECK(model.predict(from(rows).predictors())[0] == female);
}

TEST_CASE("strategies in one fold share an equal transform, and selection is credited to its sources") {
  int fits = 0;
  const auto comparison = fw::compare(simulate({}),
                                      {{"cox", fw::Pipeline{SumOfTwo{&fits}, fw::Cox{}}},
                                       {"ridge", fw::Pipeline{SumOfTwo{&fits}, fw::CoxRidge{.lambda = 1}}}},
                                      fw::KFold{});
  CHECK(fits == 5);
  CHECK(comparison["ridge"].selection_frequency().share == VectorXd{{1, 0, 1, 0}});
}
