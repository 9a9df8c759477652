// The checks that every strategy, transform, resampler and metric should pass. It is outside the umbrella header.
#pragma once

#include <cstdint>
#include <foldwise/benchmark/standard_inputs.hpp>
#include <foldwise/conformance/learners.hpp>
#include <foldwise/conformance/metrics.hpp>
#include <foldwise/conformance/resamplers.hpp>
#include <foldwise/regression/family.hpp>
#include <foldwise/survival/family.hpp>
#include <type_traits>
#include <vector>

namespace foldwise {

/// Simulated data for the checks: 120 rows of 100 subjects in 10 batches, with tied times from 1 to 30, a clear signal,
/// and the predictors x1 to x6.
template <class Data>
[[nodiscard]] Data conformance_data(std::uint64_t seed = 1) {
  const SimulatedInput input({"conformance", 120, 6, 30}, seed);
  std::vector<int> subject;
  std::vector<int> batch;
  for (int i = 0; i < input.x.rows(); ++i) {
    subject.push_back(i - (i + 1) / 6);
    batch.push_back(i / 12);
  }
  return {input.x, input.outcome(std::type_identity<typename Data::Outcome>{}), {.batch = batch, .subject = subject}};
}

}  // namespace foldwise
