#pragma once

#include <cmath>
#include <cstdint>

#include "support/checks.hpp"

struct Design {
  Index rows = 60;
  Index columns = 4;
  double effect = 0.7;  ///< Of each of the first three columns.
  int days = 0;         ///< Rounds times up to so many values; 0 leaves no ties.
  int strata = 0;
  int batches = 0;
  bool weights = false;
  bool offset = false;
  std::uint64_t seed = 1;
};

/// Correlated columns on unlike scales, exponential times and uniform censoring.
inline fw::SurvivalData simulate(const Design& design) {
  fw::Random random(design.seed);
  const Index n = design.rows;
  MatrixXd x(n, design.columns);
  VectorXd time(n);
  VectorXi event(n);
  fw::DataOptions options{.weight = VectorXd(design.weights ? n : 0), .offset = VectorXd(design.offset ? n : 0)};
  std::vector<int> stratum;
  std::vector<int> batch;
  for (Index i = 0; i < n; ++i) {
    const double shared = random.normal();
    double eta = design.offset ? options.offset[i] = random.normal() / 2 : 0;
    for (Index j = 0; j < design.columns; ++j) {
      const double z = random.normal() + (j % 2 == 0 ? 0.7 * shared : 0);
      if (j < 3) eta += design.effect * z;
      x(i, j) = 25 + static_cast<double>(1 + j % 3) * z;
    }
    const double death = -std::log(random.uniform()) * std::exp(-eta);
    const double censoring = 3 * random.uniform();
    event[i] = death <= censoring ? 1 : 0;
    time[i] = design.days > 0 ? std::ceil(std::min(death, censoring) / 3 * design.days) : std::min(death, censoring);
    if (design.weights) options.weight[i] = static_cast<double>(1 + random.below(3));
    if (design.strata > 0) stratum.push_back(static_cast<int>(random.below(design.strata)));
    if (design.batches > 0) batch.push_back(static_cast<int>(random.below(design.batches)));
  }
  options.stratum = stratum;
  options.batch = batch;
  return {std::move(x), time, event, options};
}

/// Each row as many times as its whole-number weight, without weights.
inline fw::SurvivalData repeat_by_weight(const fw::SurvivalData& data) {
  fw::Rows rows;
  for (Index i = 0; i < data.rows(); ++i) rows.insert(rows.end(), static_cast<std::size_t>(data.weight()[i]), i);
  const fw::SurvivalData copies = data.subset(rows);
  return copies.with_outcome(
      {copies.outcome().time(), copies.outcome().event(), {.stratum = copies.outcome().stratum()}});
}
