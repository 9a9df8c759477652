// From comparison, through choice, to the test set, on a SIMULATED cohort. Run it from the repository's root.
#include <foldwise/foldwise.hpp>
#include <iostream>

namespace fw = foldwise;

namespace {

fw::SurvivalData cohort(const std::string& part, const std::vector<std::string>& ignore) {
  return fw::survival_data(fw::read_table("examples/data/sepsis_sim_" + part + ".csv"),
                           {.time = "time", .event = "event", .batch = "plate", .ignore = ignore})
      .with_context({.executor = fw::ThreadExecutor{}});
}

void heading(const char* text) { std::cout << "\n== " << text << '\n'; }

}  // namespace

int main() try {
  const auto train = cohort("train", {"id", "C0"});  // the study leaves out age, C0
  const fw::TimeAuc auc{.time = 7};
  std::cout << "SIMULATED septic-shock cohort: " << train;

  heading("Compare");
  const auto strategies = fw::survival_catalogue(train, {.dichotomise = {{"C2", 4.0}, {"C3", 12.0}}});
  const auto study = fw::compare(train, strategies, fw::SchemeOptions{.horizons = {7}});
  const fw::Shortlist alike = study.shortlist();
  std::cout << alike << "Nested " << study.nested().interval(auc);

  heading("Choose: the best of the shortlist, if it is stable, not too optimistic, and misses nothing");
  const std::string name = alike.entries.front().name;
  const auto& chosen = fw::named(strategies, name);
  const auto& cv = study.conservative().comparison[name];
  std::cout << name << '\n'
            << fw::stability(cv) << fw::optimism_over_time(cv, {3, 7, 14})
            << fw::check_omitted(cv, cohort("train", {"id"}), "C0", {.time = 7}) << fw::risk_groups(cv);

  heading("Do the genes add anything?");
  const std::vector<std::string> clinical{"C1", "C2", "C3"};
  std::cout << fw::added_value_test(train, clinical, fw::Tuned{fw::CoxLasso{.keep = clinical}, fw::TuningFolds{}},
                                    fw::BatchKFold{}, auc, {.permutations = 199});

  heading("Validate");
  const auto external = fw::validate_externally(chosen, train, cohort("test", {"id"}));
  std::cout << external.model() << fw::validation_surprise(study, name, external, auc)
            << external.interval(auc, {.by = fw::Draw::batches}) << external.by_batch(fw::HarrellC{})
            << fw::calibration(external, 7) << fw::decision_curve(external, 7);
} catch (const std::exception& error) {
  std::cerr << error.what() << '\n';
  return 1;
}
