// Repeats and permutations over MPI ranks: mpirun -n RANKS cluster COHORT.csv PERMUTATIONS THREADS_A_RANK
// The cohort has the columns of examples/data/sepsis_sim_train.csv.
#include <foldwise/io/mpi.hpp>
#include <foldwise/survival.hpp>
#include <iostream>

namespace fw = foldwise;

int main(int argc, char** argv) try {
  if (argc != 4) throw fw::Error("usage: mpirun -n RANKS cluster COHORT.csv PERMUTATIONS THREADS_A_RANK");
  const fw::MpiSession mpi;
  const auto data = fw::survival_data(fw::read_table(argv[1]),
                                      {.time = "time", .event = "event", .batch = "plate", .ignore = {"id", "C0"}})
                        .with_context({.executor = fw::ThreadExecutor{std::stoi(argv[3])}});
  const fw::AnyStrategy<fw::SurvivalData> lasso = fw::Tuned{fw::CoxLasso{}, fw::BatchKFold{}};

  const fw::Ranking ranking = fw::compare_pooled(data, {{"Lasso", lasso}, {"Cox", fw::Cox{}}},
                                                 fw::BatchKFold{.repeats = 20}, fw::OverRanks{}, fw::HarrellC{});
  const fw::PermutationTest test = fw::permutation_test(
      data, lasso, fw::BatchKFold{}, fw::HarrellC{}, {.permutations = std::stoi(argv[2]), .spread = fw::OverRanks{}});
  if (mpi.rank() == 0) std::cout << ranking << test;
} catch (const std::exception& error) {
  std::cerr << error.what() << '\n';
  return 1;
}
