#include <foldwise/metric/time_dependent.hpp>
#include <foldwise/model/scorer.hpp>
#include <foldwise/resample/batch_folds.hpp>
#include <foldwise/resample/k_fold.hpp>
#include <foldwise/study/catalogue.hpp>
#include <foldwise/table/read_table.hpp>
#include <foldwise/table/survival_data.hpp>
#include <foldwise/validate/compare.hpp>

#include "workload.hpp"

namespace fw = foldwise;

namespace {

/// 74 strategies on 20 x 5 folds, under both schemes.
double whole_study() {
  const auto data = fw::survival_data(fw::read_table(FOLDWISE_SOURCE_DIR "/examples/data/sepsis_sim_train.csv"),
                                      {.time = "time", .event = "event", .batch = "plate", .ignore = {"id", "C0"}});
  const auto strategies = fw::survival_catalogue(data, {.dichotomise = {{"C2", 4.0}, {"C3", 12.0}}});
  double sum = 0;
  const auto add = [&](const auto& resampler) {
    for (const auto& [name, cv] : fw::compare(data, strategies, resampler))
      sum += cv.pooled(fw::TimeAuc{.time = 7}).value();
  };
  add(fw::StratifiedKFold{.folds = 5, .repeats = 20});
  add(fw::BatchKFold{.folds = 5, .repeats = 20});
  return sum;
}

}  // namespace

void add_study(const Workload& w) {
  if (w.name != "panel") return;
  const auto data = [&w] { return fw::SurvivalData{fw::borrow(w.x), w.time, w.event}; };
  w.add("backward_aic", [=] { return fw::BackwardAic{}.fit(data()).model.aic(); });
  w.add("mfp", [=] { return fw::Mfp{}.fit(data()).cox().aic(); });
  const fw::Scorer scorer(fw::Pipeline{fw::MedianImpute{}, fw::Mfp{.select = 1, .alpha = 1}}.fit(data()).freeze());
  const Eigen::VectorXd patient = w.x.row(0);
  w.add("one_patient", [=, time = w.time.mean()] {
    return scorer.risk({patient.data(), static_cast<std::size_t>(patient.size())}, time);
  });
  Workload sepsis;
  sepsis.name = "sepsis";
  sepsis.add("study", whole_study);
}
