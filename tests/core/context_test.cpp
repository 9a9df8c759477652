#include <map>

#include "support/simulate.hpp"

TEST_CASE("draws follow the published sequences of their generators") {
  CHECK(fw::mix_seeds({0}) == 0xE220A8397B1DCDAFU);  // SplitMix64's first output from state 0
  fw::Random random(5489);
  for (int i = 1; i < 10000; ++i) static_cast<void>(random.uniform());
  CHECK(random.below(1 << 20) == 9981545732273789042U % (1U << 20U));  // the standard's value for mt19937_64
}

TEST_CASE("the shuffle gives every order equally often") {
  fw::Random random(1);
  std::map<std::vector<int>, int> counts;
  for (int i = 0; i < 6000; ++i) {
    std::vector items{1, 2, 3};
    random.shuffle(items);
    ++counts[items];
  }
  CHECK(counts.size() == 6);
  for (const auto& entry : counts) CHECK(std::abs(entry.second - 1000) < 4 * 29);  // SD = sqrt(6000 * 1/6 * 5/6)
}

TEST_CASE("the memo reuses a result only for the same data, seed and key, while it lives") {
  auto memo = std::make_shared<fw::Memo>();
  const auto data = simulate({}).with_context({.memo = memo});
  int calls = 0;
  const auto count = [&] { return ++calls; };
  CHECK(data.memoized(1, count) == 1);
  CHECK(data.memoized(1, count) == 1);
  CHECK(data.memoized(2, count) == 2);
  CHECK(data.memoized(1L, count) == 3);
  CHECK(data.subset({0, 1}).memoized(1, count) == 4);
  CHECK(data.with_context({.seed = 9, .memo = memo}).memoized(1, count) == 5);
  memo.reset();
  CHECK(data.memoized(1, count) == 6);
}

TEST_CASE("a pool that returns with tasks not run ends the work") {
  struct GivesUp {
    static void run(std::size_t count, const fw::Task& task) {
      for (std::size_t k = 0; k < count / 2; ++k) task(k);
    }
  };
  const auto data = simulate({}).with_context({.executor = GivesUp{}});
  CHECK_THROWS_AS(static_cast<void>(fw::Tuned{fw::CoxLasso{}}.fit(data)), fw::Cancelled);
  CHECK_THROWS_AS(static_cast<void>(fw::cross_validate(data, fw::Cox{}, fw::KFold{})), fw::Cancelled);
}
