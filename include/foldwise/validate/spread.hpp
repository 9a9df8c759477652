// Work that may be spread over machines. Models do not cross between processes, so each job gives only figures.
#pragma once

#include <cstddef>
#include <cstdint>
#include <foldwise/core/context.hpp>
#include <foldwise/core/random.hpp>
#include <foldwise/core/split.hpp>
#include <foldwise/data/data_set.hpp>
#include <foldwise/validate/figure.hpp>
#include <functional>
#include <vector>

namespace foldwise {

/// What one job gives.
using Figures = std::vector<Figure>;

/// Whole repeats or permutations, which do not depend on each other.
struct Jobs {
  std::size_t count;
  std::function<Figures(std::size_t)> run;
  /// A hash of the data, the folds and the seeds, by which processes can tell that they have the same work.
  std::function<std::uint64_t()> identity;
};

/// Gives the figures of every job, in order. `OverRanks`, in io/mpi.hpp, is one.
using Distributor = std::function<std::vector<Figures>(const Jobs&, const Context&)>;

/// All the jobs in this process, on the context's executor.
[[nodiscard]] inline std::vector<Figures> in_this_process(const Jobs& jobs, const Context& context) {
  std::vector<Figures> result(jobs.count);
  context.run(jobs.count, [&](std::size_t k) { result[k] = jobs.run(k); });
  return result;
}

namespace detail {

template <class Data>
[[nodiscard]] std::uint64_t hash_of(const Data& data, const std::vector<Split>& splits, std::uint64_t seed) {
  std::uint64_t hash = mix_seeds({seed, data.context().seed});
  const auto add = [&](const auto& values) {
    for (const auto value : values) hash = mix_seeds({hash, ordered_bits(static_cast<double>(value))});
  };
  for (Index j = 0; j < data.columns(); ++j) add(data.column(j));
  add(data.weight());
  add(data.predictors().offset());
  for (const Groups* groups : {&data.batch(), &data.subject(), &data.predictors().stratum()})
    for (Index i = 0; i < data.rows(); ++i) hash = mix_seeds({hash, static_cast<std::uint64_t>(groups->code(i))});
  for (const Split& split : splits) add(split.test);
  const Eigen::MatrixXd outcome = data.outcome().values();
  add(outcome.reshaped());
  return hash;
}

}  // namespace detail
}  // namespace foldwise
