// CI also runs this file under ThreadSanitizer.
#include <atomic>
#include <chrono>
#include <thread>

#include "support/fixtures.hpp"
#include "support/simulate.hpp"

static_assert(fw::Executor<fw::SerialExecutor> && fw::Executor<fw::ThreadExecutor> && !fw::Executor<int>);

TEST_CASE("threads run each task once, and carry out the earliest exception") {
  std::vector<std::atomic<int>> runs(100);
  fw::ThreadExecutor{4}.run(runs.size(), [&](std::size_t i) { ++runs[i]; });
  CHECK(std::all_of(runs.begin(), runs.end(), [](const auto& count) { return count == 1; }));
  const auto throwing = [](std::size_t i) {
    if (i % 10 == 7) throw std::runtime_error(std::to_string(i));
  };
  CHECK_THROWS_WITH(fw::ThreadExecutor{4}.run(100, throwing), "7");
  CHECK_REFUSES(fw::ThreadExecutor{-1}.run(1, throwing), "threads is -1");
}

TEST_CASE("nested loops use the threads that the outer one leaves spare, and never more") {
  const fw::Context context{.executor = fw::ThreadExecutor{3}};
  for (const std::size_t outer : {1U, 2U, 9U, 1U}) {
    std::atomic<int> working = 0;
    std::atomic<bool> all_met = false;
    std::atomic<bool> too_many = false;
    const auto give_up = std::chrono::steady_clock::now() + std::chrono::seconds(60);
    context.run(outer, [&](std::size_t) {
      context.inner(0).run(20, [&](std::size_t) {
        const int now = ++working;
        if (now == 3) all_met = true;
        if (now > 3) too_many = true;
        do std::this_thread::sleep_for(std::chrono::microseconds(100));
        while (!all_met && std::chrono::steady_clock::now() < give_up);
        --working;
      });
    });
    CHECK(all_met);
    CHECK(!too_many);
  }
}

TEST_CASE("a whole analysis is the same on threads, and stops when it is cancelled") {
  const auto data = simulate({.rows = 90, .batches = 6});
  const fw::Strategies<fw::SurvivalData> strategies{{"MFP", fw::Mfp{}},
                                                    {"lasso", fw::Tuned{fw::CoxLasso{.path_length = 8}}}};
  const auto verdict_on = [&](fw::Context context) {
    return printed(fw::verdict(
        fw::analyse(data.with_context(std::move(context)), {strategies},
                    {.schemes = {.horizons = {0.5}, .folds = 3, .repeats = 2}, .keep = {"x1"}, .permutations = 19})));
  };
  std::size_t reports = 0;  // plain, since they come one at a time
  CHECK(verdict_on({.executor = fw::ThreadExecutor{4}, .progress = [&](std::size_t, std::size_t) { ++reports; }}) ==
        verdict_on({}));
  CHECK(reports > 0);

  std::atomic<int> polls = 0;
  CHECK_THROWS_AS(verdict_on({.executor = fw::ThreadExecutor{4}, .cancelled = [&] { return ++polls > 30; }}),
                  fw::Cancelled);
  CHECK(polls < 60);
}

TEST_CASE("threads of the host share a data set, a strategy and a model") {
  const auto data = simulate({});
  const fw::Tuned strategy{fw::CoxLasso{.path_length = 8}};
  const auto model = strategy.fit(simulate({}));
  std::vector<VectorXd> scores(8);
  fw::ThreadExecutor{4}.run(scores.size(), [&](std::size_t k) {
    scores[k] = (k % 2 == 0 ? strategy.fit(data) : model).predict(data.predictors());
  });
  for (const VectorXd& each : scores) CHECK(gap(each, model.predict(data.predictors())) == 0);
}
