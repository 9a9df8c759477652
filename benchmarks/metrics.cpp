#include <foldwise/regression/squared_error.hpp>
#include <foldwise/survival/brier.hpp>
#include <foldwise/survival/concordance.hpp>
#include <foldwise/survival/time_dependent.hpp>
#include <vector>

#include "workload.hpp"

namespace fw = foldwise;

void add_metrics(const Workload& w) {
  if (w.name != "panel" && w.name != "registry" && !w.is_clinic()) return;
  const auto outcome = [&w] { return fw::SurvivalOutcome{w.time, w.event}; };
  w.add_figure("harrell", [=, &w] { return fw::HarrellC{}(outcome(), w.score).value(); });
  w.add_figure("uno", [=, &w] { return fw::UnoC{}(outcome(), w.score).value(); });

  std::vector<double> horizons;
  Eigen::MatrixXd survival(w.time.size(), 10);
  for (int k = 1; k <= 10; ++k) {
    horizons.push_back(std::max(0.05 * k * w.time.maxCoeff(), w.time.minCoeff() + 0.01 * k));
    survival.col(k - 1) = (-0.05 * k * w.score.array().exp()).exp();
  }
  w.add_figure("auc_10_times", [=, &w] { return fw::auc_over_time(outcome(), w.score, horizons).back().value(); });
  w.add_figure("brier_10_times", [=] { return fw::brier_over_time(outcome(), survival, horizons).back().value(); });
  w.add("auc_kaplan_meier",
        [=, &w] { return fw::TimeAuc{horizons.back(), fw::RocEstimator::kaplan_meier}(outcome(), w.score).value(); });
  w.add_figure("r_squared", [&w] { return fw::RSquared{}(fw::RegressionOutcome(w.score), w.x.col(0)).value(); });
}
