// Cohorts whose truth is known, and the running of many trials.
#pragma once

#include <cmath>
#include <cstdint>
#include <foldwise/foldwise.hpp>
#include <vector>

namespace simulation {

namespace fw = foldwise;

/// Independent normal predictors, exponential event times and uniform censoring. About half the rows have an event.
struct Population {
  Eigen::VectorXd effect;   ///< The log hazard ratio of each predictor.
  double plate_shift = 0;   ///< The SD of what a plate adds to each measured predictor.
  double plate_hazard = 0;  ///< The SD of what it adds to the log hazard.
  double correlation = 0;   ///< Of the last predictor with the first.

  /// Without plates, give a `plate_size` of 0.
  [[nodiscard]] fw::SurvivalData draw(int rows, int plate_size, fw::Random& random) const {
    const auto normals = [&] {
      return Eigen::VectorXd::NullaryExpr(effect.size(), [&] { return random.normal(); }).eval();
    };
    Eigen::MatrixXd x(rows, effect.size());
    Eigen::VectorXd time(rows);
    Eigen::VectorXi event(rows);
    std::vector<int> plates;
    Eigen::VectorXd shift = Eigen::VectorXd::Zero(effect.size());
    double frailty = 0;
    for (int i = 0; i < rows; ++i) {
      if (plate_size > 0) plates.push_back(i / plate_size);
      if (plate_size > 0 && i % plate_size == 0) {
        shift = plate_shift * normals();
        frailty = plate_hazard * random.normal();
      }
      Eigen::VectorXd z = normals();
      z.tail(1)[0] = correlation * z[0] + std::sqrt(1 - correlation * correlation) * z.tail(1)[0];
      x.row(i) = (z + shift).transpose();
      const double death = -std::log(random.uniform()) * std::exp(-z.dot(effect) - frailty);
      const double censoring = 1.7 * random.uniform();
      time[i] = std::min(death, censoring);
      event[i] = death <= censoring ? 1 : 0;
    }
    return {std::move(x), time, event, {.batch = plates}};
  }
};

/// The mean of each figure over the trials, with its standard error.
struct Means {
  Eigen::VectorXd mean, error;
};

/// `trial(random)` gives a vector of figures. Each trial has its own seed, so threads change nothing.
template <class Trial>
[[nodiscard]] Means run_trials(int trials, std::uint64_t seed, const Trial& trial) {
  std::vector<Eigen::VectorXd> results(static_cast<std::size_t>(trials));
  fw::ThreadExecutor{}.run(results.size(), [&](std::size_t k) {
    fw::Random random(fw::mix_seeds({seed, k}));
    results[k] = trial(random);
  });
  Means means{0 * results.front(), 0 * results.front()};
  for (const Eigen::VectorXd& each : results) means.mean += each / trials;
  for (const Eigen::VectorXd& each : results) means.error += (each - means.mean).cwiseAbs2() / trials / (trials - 1);
  means.error = means.error.cwiseSqrt();
  return means;
}

[[nodiscard]] inline double count_if(bool happened) { return happened ? 1 : 0; }

}  // namespace simulation
