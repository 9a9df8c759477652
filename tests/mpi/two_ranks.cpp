// Run by mpi_test.sh on 2 ranks.
#define DOCTEST_CONFIG_IMPLEMENT
#include <foldwise/io/mpi.hpp>

#include "support/simulate.hpp"

namespace {

int own_rank() {
  int rank = 0;
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  return rank;
}

std::vector<double> values_of(const std::vector<fw::Estimate>& estimates) {
  std::vector<double> values(estimates.size());
  std::transform(estimates.begin(), estimates.end(), values.begin(),
                 [](const auto& each) { return each.value_or(-1); });
  return values;
}

/// Cox, after a call that may count or throw.
struct Watched {
  std::function<void(const fw::SurvivalData&)> watch;

  [[nodiscard]] fw::CoxModel fit(const fw::SurvivalData& train) const {
    watch(train);
    return fw::Cox{}.fit(train);
  }
};

}  // namespace

TEST_CASE("two ranks share the permutations, and each gets the serial bits") {
  const auto data = simulate({.batches = 3});
  int fits = 0;
  const Watched counted{[&](const auto&) { ++fits; }};
  const auto serial = fw::permutation_test(data, fw::Cox{}, fw::KFold{}, fw::HarrellC{}, {.permutations = 85});
  const auto spread =
      fw::permutation_test(data, counted, fw::KFold{}, fw::HarrellC{}, {.permutations = 85, .spread = fw::OverRanks{}});
  CHECK(values_of(spread.permuted) == values_of(serial.permuted));
  CHECK(fits == 5 * (1 + (own_rank() == 0 ? 43 : 42)));
}

TEST_CASE("repeats over two ranks of two threads give the serial ranking, with its failed folds") {
  const auto data = simulate({.batches = 6});
  const Watched failing{[](const auto& train) {
    if (train.context().seed % 7 == 0) throw std::runtime_error("an unlucky fold");
  }};
  const fw::Strategies<fw::SurvivalData> list{
      {"Cox", fw::Cox{}}, {"lasso", fw::Tuned{fw::CoxLasso{}}}, {"failing", failing}};
  const fw::BatchKFold folds{.folds = 3, .repeats = 7};
  const fw::Ranking serial = fw::compare(data, list, folds).pooled(fw::HarrellC{}, fw::Brier{.time = 0.5});
  const fw::Ranking spread = fw::compare_pooled(data.with_context({.executor = fw::ThreadExecutor{2}}), list, folds,
                                                fw::OverRanks{}, fw::HarrellC{}, fw::Brier{.time = 0.5});
  CHECK(has(printed(serial), "an unlucky fold"));
  CHECK(printed(spread) == printed(serial));
  for (std::size_t k = 0; k < 6; ++k)
    CHECK(values_of(spread.entries()[k / 2].figures[k % 2].parts) ==
          values_of(serial.entries()[k / 2].figures[k % 2].parts));
}

TEST_CASE("an error, a cancellation or other data on one rank is thrown on both") {
  const auto run = [](const fw::SurvivalData& data, const Watched& strategy) {
    return fw::compare_pooled(data, {{"only", strategy}}, fw::KFold{.repeats = 200}, fw::OverRanks{}, fw::HarrellC{});
  };
  int fits = 0;
  const Watched refusing{[&](const auto&) {
    if (++fits == 30 && own_rank() == 1) throw fw::InputError("a bad option");
  }};
  CHECK_REFUSES(run(simulate({}), refusing), "on rank 1: a bad option");
  CHECK(fits <= 50);  // of 500: the other rank does not go on to the end
  const Watched plain{[](const auto&) {}};
  CHECK_THROWS_AS(run(simulate({}).with_context({.cancelled = [] { return own_rank() == 0; }}), plain), fw::Cancelled);
  CHECK_REFUSES(run(simulate({.effect = 0.1 * own_rank()}), plain), "rank 1 has other data");
  const auto permute = [](const fw::SurvivalData& data, int fold_seed, bool within_batches) {
    return fw::permutation_test(data, fw::Cox{}, fw::KFold{.seed = static_cast<std::uint64_t>(fold_seed)},
                                fw::HarrellC{},
                                {.permutations = 19, .within_batches = within_batches, .spread = fw::OverRanks{}});
  };
  CHECK_REFUSES(permute(simulate({}), own_rank(), true), "rank 1 has other data");
  CHECK_REFUSES(permute(simulate({.batches = 2 + own_rank()}), 0, true), "rank 1 has other data");
  CHECK_REFUSES(permute(simulate({.batches = 2}), 0, own_rank() == 0), "rank 1 has other data");
}

int main(int argc, char** argv) try {
  const fw::MpiSession mpi;
  return doctest::Context(argc, argv).run();
} catch (...) {
  return 1;
}
