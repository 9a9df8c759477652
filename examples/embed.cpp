#include <foldwise/foldwise.hpp>
#include <iostream>
namespace fw = foldwise;

int main() try {
  const auto data = fw::survival_data(fw::read_table("examples/data/lung.csv"),
                                      {.time = "time", .event = "event", .batch = "inst", .drop_incomplete = true});
  const fw::Pipeline strategy{fw::MedianImpute{}, fw::Tuned{fw::CoxLasso{.keep = {"age"}}, fw::BatchKFold{}}};

  // Imputation and tuning are redone inside every fold, and whole institutions are held out.
  const auto cv = fw::cross_validate(data, strategy, fw::BatchKFold{.folds = 5, .repeats = 20});
  std::cout << cv.pooled(fw::TimeAuc{.time = 365}) << cv.selection_frequency() << strategy.fit(data);
} catch (const std::exception& error) {
  std::cerr << error.what() << '\n';
  return 1;
}
