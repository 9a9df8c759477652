#include <atomic>

#include "support/fixtures.hpp"
#include "support/simulate.hpp"

namespace {

const fw::Pipeline tuned_lasso{fw::MedianImpute{}, fw::Tuned{fw::CoxLasso{.path_length = 20}, fw::KFold{.folds = 3}}};

struct FailsWithoutFirstRow {
  [[nodiscard]] static fw::CoxModel fit(const fw::SurvivalData& train) {
    if (train.row_ids()[0] != 0) throw std::runtime_error("out of luck");
    return fw::Cox{}.fit(train);
  }
};

template <class A, class B>
bool same_scores(const A& a, const B& b) {
  return std::equal(
      a.folds().begin(), a.folds().end(), b.folds().begin(), b.folds().end(),
      [](const auto& one, const auto& other) { return one.scores.size() > 0 && one.scores == other.scores; });
}

}  // namespace

TEST_CASE("a column that is constant in one training fold") {
  const HardCase hard("cv-column-constant-in-fold");
  const auto data = with_all_terms(hard.table, {"fold"});
  const VectorXi labels = hard.table.numbers("fold").cast<int>();
  const fw::GivenFolds folds{{{labels.begin(), labels.end()}}};
  const auto cox = fw::cross_validate(data, fw::Cox{}, folds);
  const auto lasso = fw::cross_validate(data, fw::CoxLasso{.lambda = 0.02}, folds);
  for (std::size_t f = 0; f < 4; ++f) {
    const Json& expected = hard.expected.at("folds")[f];
    check_entries(cox.model(f).coefficients(), expected.at("coef"), hard.tolerance);
    check_entries(lasso.model(f).coefficients(), expected.at("lasso_coef"), hard.tolerance);
    CHECK(cox.averaged(fw::HarrellC{}).parts[f].value() == near(expected.at("test_c"), hard.tolerance));
  }
  CHECK(cox.model(0).aliased() == Names{"x3"});
  CHECK(lasso.selection_frequency()["x3"] == 0.75);
  CHECK(has(printed(lasso.selection_frequency()), "75%"));
}

TEST_CASE("pooled figures are those of each repeat's out-of-fold predictions") {
  const auto data = simulate({.rows = 90, .days = 10});
  const fw::KFold folds{.folds = 3, .repeats = 2};
  MatrixXd scores(90, 2);
  MatrixXd survival(90, 2);
  for (const fw::Split& split : folds.splits(data)) {
    const auto model = fw::Cox{}.fit(data.subset(split.training_rows(90)));
    scores(split.test, split.repeat) = model.predict(data.predictors().subset(split.test));
    survival(split.test, split.repeat) = model.survival(data.predictors().subset(split.test), {4});
  }
  const auto mean = [&](const auto& metric, const MatrixXd& predictions) {
    return (metric(data.outcome(), predictions.col(0)).value() + metric(data.outcome(), predictions.col(1)).value()) /
           2;
  };
  const auto cv = fw::cross_validate(data, fw::Cox{}, folds);
  CHECK(cv.pooled(fw::HarrellC{}).value() == near(mean(fw::HarrellC{}, scores), 1e-13));
  CHECK(cv.pooled(fw::Brier{4}).value() == near(mean(fw::Brier{4}, survival), 1e-13));
  CHECK(cv.pooled(fw::OnSurvival{fw::TimeAuc{4}, 4}).value() == near(mean(fw::TimeAuc{4}, -survival), 1e-13));
  CHECK(cv.pooled(fw::PartialLikelihood{}).value() == near(cv.averaged(fw::PartialLikelihood{}).value(), 1e-13));
  CHECK(cv.optimism(fw::Brier{4}).value() ==
        near(cv.averaged(fw::Brier{4}).value() - cv.apparent(fw::Brier{4}).value(), 1e-11));
}

TEST_CASE("with unlike batches the null model pools to 0.5 on its score, and lower, with a caution, on survival") {
  std::vector<int> plate;
  VectorXi event(80);
  for (int i = 0; i < 80; ++i) {
    plate.push_back(i / 20);
    event[i] = i % 20 < 2 + i / 20 * 5 ? 1 : 0;
  }
  const fw::SurvivalData data{MatrixXd(80, 0), (2 - event.array()).cast<double>().matrix(), event, {.batch = plate}};
  const auto cv = fw::cross_validate(data, fw::Cox{}, fw::LeaveOneBatchOut{});
  CHECK(cv.pooled(fw::TimeAuc{1}).value() == 0.5);
  CHECK(cv.pooled(fw::TimeAuc{1}).caution.empty());
  CHECK(cv.pooled(fw::OnSurvival{fw::TimeAuc{1}, 1}).value() < 0.3);
  CHECK(has(printed(cv.pooled(fw::Brier{1})), "range from 10% to 85%"));
  CHECK(has(printed(cv.averaged(fw::Brier{1})), "range from 10% to 85%"));
  CHECK(fw::cross_validate(data, fw::Cox{}, fw::StratifiedKFold{}).pooled(fw::Brier{1}).caution.empty());
}

TEST_CASE("a failed fold is counted, and leaves no figure unless one is asked for") {
  const auto cv = fw::cross_validate(simulate({}), FailsWithoutFirstRow{}, fw::KFold{.repeats = 2});
  CHECK(cv.counts().failed == 2);
  for (const fw::Figure& figure : {cv.pooled(fw::HarrellC{}), cv.averaged(fw::HarrellC{})}) {
    CHECK_THROWS_WITH_AS(static_cast<void>(figure.value()), doctest::Contains("out of luck (2 of 10 folds failed)"),
                         fw::Error);
    CHECK(figure.despite_failures().value() > 0.6);
  }
  const auto single = fw::cross_validate(with_all_terms(HardCase("cox-single-event").table), fw::Cox{}, fw::KFold{});
  CHECK(has(printed(single.pooled(fw::HarrellC{})), "training rows has an event (1 of 5 folds failed)"));
  const auto separated = fw::cross_validate(with_all_terms(HardCase("cox-separation").table), fw::Cox{}, fw::KFold{});
  CHECK(has(printed(separated.pooled(fw::HarrellC{})), "tends to infinity in 5 of 5 folds"));
}

TEST_CASE("a fold whose model has no survival curve at the horizon has failed for that metric alone") {
  const auto data = with_terms(example_table("lung.csv"), {"age"});  // one row is followed past day 1010
  const auto comparison = fw::compare(data, {{"age", fw::Cox{}}}, fw::KFold{});
  CHECK(comparison["age"].averaged(fw::Brier{1015}).counts.failed == 1);
  CHECK_FALSE(comparison["age"].pooled(fw::Brier{1015}).has_value());
  CHECK(comparison["age"].pooled(fw::HarrellC{}).has_value());
  CHECK(has(printed(comparison.pooled(fw::HarrellC{}, fw::Brier{1015})),
            "undefined  Brier(1015): survival at time 1015 is unknown"));
}

TEST_CASE("small folds take censoring weights from all the rows, so none is left out of a Brier score") {
  const auto cv = fw::cross_validate(with_terms(example_table("lung.csv"), {"age"}), fw::Cox{}, fw::LeaveOneOut{});
  CHECK(cv.averaged(fw::Brier{365}).undefined() == 0);
  CHECK(cv.averaged(fw::Brier{365}).value() == near(cv.pooled(fw::Brier{365}).value(), 1e-12));
}

TEST_CASE("bad input ends the loop instead of failing folds") {
  CHECK_REFUSES(fw::cross_validate(simulate({}), fw::CoxLasso{.lambda = -1}, fw::KFold{}), "lambda is -1");
  CHECK_REFUSES(fw::cross_validate(simulate({}), fw::Cox{}, fw::KFold{}).pooled(fw::TimeAuc{-1}), "time is -1");
}

TEST_CASE("held-out outcomes and other held-out rows never change a held-out score") {
  const auto base = simulate({.rows = 80, .columns = 10});
  MatrixXd x = base.predictors().matrix();
  for (Index i = 0; i < 80; i += 3) x(i, i % 4) = fw::missing;
  VectorXd time = base.outcome().time();
  VectorXi event = base.outcome().event();
  const auto run = [&] { return fw::cross_validate(fw::SurvivalData{x, time, event}, tuned_lasso, fw::KFold{}); };
  const auto before = run();
  const fw::Rows& test = before.splits()[0].test;
  for (const Index row : test) {
    time[row] = 3 - time[row];
    event[row] = 1 - event[row];
    if (row != test[0]) x.row(row) *= 100;
  }
  const auto after = run();
  CHECK(before.folds()[0].scores[0] != 0);
  CHECK(after.folds()[0].scores[0] == before.folds()[0].scores[0]);
  CHECK(after.folds()[1].scores != before.folds()[1].scores);
}

TEST_CASE("threads, a host's executor and the company of other strategies change no bit") {
  struct Backwards {
    static void run(std::size_t count, const fw::Task& task) {
      while (count > 0) task(--count);
    }
  };
  const auto data = simulate({.columns = 70, .batches = 9});
  const fw::BatchKFold folds{.repeats = 2};
  const auto serial = fw::cross_validate(data, tuned_lasso, folds);
  CHECK(same_scores(serial,
                    fw::cross_validate(data.with_context({.executor = fw::ThreadExecutor{3}}), tuned_lasso, folds)));
  CHECK(same_scores(serial, fw::cross_validate(data.with_context({.executor = Backwards{}}), tuned_lasso, folds)));
  const auto comparison = fw::compare(
      data, {{"ridge", fw::Pipeline{fw::MedianImpute{}, fw::CoxRidge{.lambda = 1}}}, {"lasso", tuned_lasso}}, folds);
  CHECK(same_scores(serial, comparison["lasso"]));
}

TEST_CASE("only the outermost loop runs on the executor and reports progress; cancelling is no failed fold") {
  struct Counting {
    int* runs;
    void run(std::size_t count, const fw::Task& task) const {
      ++*runs;
      fw::SerialExecutor::run(count, task);
    }
  };
  int runs = 0;
  std::vector<std::size_t> reports;
  fw::Context context{.executor = Counting{&runs},
                      .progress = [&](std::size_t done, std::size_t total) { reports.push_back(10 * total + done); }};
  static_cast<void>(fw::cross_validate(simulate({}).with_context(context), tuned_lasso, fw::KFold{.folds = 4}));
  CHECK(runs == 1);
  CHECK(reports == std::vector<std::size_t>{41, 42, 43, 44});

  int polls = 0;
  context.cancelled = [&] { return ++polls > 10; };  // in the middle of the first inner path
  CHECK_THROWS_AS(static_cast<void>(fw::cross_validate(simulate({}).with_context(context), tuned_lasso, fw::KFold{})),
                  fw::Cancelled);
  CHECK(polls == 11);
}

TEST_CASE("a ranking follows its first metric's direction, and leaves failed strategies unranked") {
  const auto data = simulate({.rows = 150});
  const auto comparison = fw::compare(
      data, {{"unlucky", FailsWithoutFirstRow{}}, {"null", fw::OnColumns{{}, fw::Cox{}}}, {"full", fw::Cox{}}},
      fw::KFold{});
  for (const fw::Ranking& ranking :
       {comparison.pooled(fw::HarrellC{}), comparison.averaged(fw::Brier{1}, fw::UnoC{})}) {
    Names order;
    for (const auto& entry : ranking.entries()) order.push_back(entry.name);
    CHECK(order == Names{"full", "null", "unlucky"});
    CHECK(has(printed(ranking), "-     unlucky   out of luck (1 of 5 folds failed)"));
  }
  CHECK_REFUSES(fw::compare(data, {{"a", fw::Cox{}}, {"a", fw::Cox{}}}, fw::KFold{}), "two strategies are named \"a\"");
}

TEST_CASE("comparing a repeat at a time gives the ranking of the whole comparison") {
  const auto data = simulate({.rows = 90});
  const fw::Strategies<fw::SurvivalData> strategies{
      {"lasso", tuned_lasso}, {"unlucky", FailsWithoutFirstRow{}}, {"Cox", fw::Cox{}}};
  const fw::KFold folds{.repeats = 3};
  CHECK(printed(fw::compare_pooled(data, strategies, folds, fw::in_this_process, fw::HarrellC{}, fw::Brier{0.5})) ==
        printed(fw::compare(data, strategies, folds).pooled(fw::HarrellC{}, fw::Brier{0.5})));
}

TEST_CASE("a request whose results could not fit in memory is refused before any fit") {
  const auto data = simulate({.rows = 110'000, .columns = 1});
  CHECK_REFUSES(fw::KFold{.repeats = 10'000}.splits(data), "over the limit of 16");
  CHECK_REFUSES(fw::cross_validate(data, fw::Cox{}, fw::LeaveOneOut{}), "over the limit of 16");
  CHECK_REFUSES(fw::Cox{}.fit(data).survival(data.predictors(), std::vector(30'000, 0.1)), "over the limit of 16");
}
