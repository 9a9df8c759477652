// from_plates FOLDER: from SIMULATED raw Cq plates to a validated, saved model, and then one new patient's risk.
#include <foldwise/foldwise.hpp>
#include <foldwise/io/model_file.hpp>
#include <iostream>

#include "simulation/plates.hpp"

namespace fw = foldwise;
namespace fs = std::filesystem;

namespace {

const fw::ReplicateOptions calibrated{.calibrators = {"CAL"}};

fw::Wells read_all(const std::vector<fs::path>& files) {
  fw::Wells wells;
  for (const fs::path& file : files) wells.add(fw::read_cq(file));
  return wells;
}

/// Deals the patients to balanced batches, and has the laboratory run them. The last patient's sample is lost.
fw::Wells plan_and_run(const fs::path& folder, fw::Random& random) {
  const std::vector<simulation::Patient> patients = simulation::recruit(folder, 240, random);
  const auto clinical =
      fw::survival_data(fw::read_table(folder / "clinical.csv"), {.time = "days", .event = "died", .ignore = {"id"}});
  const fw::PlateDesign design = fw::assign_plates(clinical, {.plate_size = 30});
  std::cout << fw::audit_plates(clinical, design.labels()) << '\n';
  fw::Wells wells;
  for (int number = 0; const fw::Rows& plate : design.plates) {
    std::vector<simulation::Patient> batch;
    for (const fw::Index row : plate)
      if (row + 1 < clinical.rows()) batch.push_back(patients[static_cast<std::size_t>(row)]);
    wells.add(read_all(simulation::run_plates(folder, "run" + std::to_string(++number), batch, random)));
  }
  return wells;
}

void develop(const fs::path& folder, const fw::Wells& wells) {
  const fw::CqTable cq(wells, calibrated);
  const fw::JoinedTable joined = fw::join(cq, fw::read_table(folder / "clinical.csv"), "id");
  const fw::StandardCurves curves = fw::standard_curves(wells);
  const auto data = fw::survival_data(
      joined.table, {.time = "days", .event = "died", .batch = "batch", .ignore = {"id"}, .cq = cq.targets()});
  const fw::NormaliseCq normalise{
      .references = {"REF1", "REF2", "REF3"}, .best = 2, .efficiencies = curves.efficiencies()};
  std::cout << wells << cq << joined << curves << normalise.rank(data) << '\n';

  // The choice of references, the calibration and the penalty are all redone inside each fold.
  const fw::Pipeline strategy{normalise, fw::MedianImpute{},
                              fw::Tuned{fw::CoxLasso{.keep = {"age"}}, fw::TuningFolds{}}};
  const auto cv = fw::cross_validate(data, strategy, fw::BatchKFold{.folds = 4, .repeats = 5});
  std::cout << cv.interval(fw::HarrellC{}) << fw::calibration(cv, 365, 4) << '\n';
  fw::save_model(strategy.fit(data), folder / "model.json");
}

/// It needs nothing but the model file and the patient's own plates.
void score_a_patient(const fs::path& folder, fw::Random& random) {
  const fw::FrozenModel model = fw::load_model(folder / "model.json");
  const fw::CqTable cq(read_all(simulation::run_plates(folder, "clinic", {{"NEW", {0, 0, 0, 1.5, -1}, 0.5}}, random)),
                       calibrated);
  const fw::Predictors patient =
      model.predictors(fw::join(cq, fw::parse_table("id,age,sex\nNEW,99,male\n"), "id").table);
  std::cout << fw::formula(model, {365}) << "\nScore: " << model.predict(patient)[0]
            << "\nRisk by day 365: " << 1 - model.survival(patient, {365})(0, 0) << '\n';
  for (const fw::OutOfRange& value : model.out_of_range(patient))
    std::cout << value.term << " is " << value.value << ", outside the training range of " << value.lowest << " to "
              << value.highest << ".\n";
}

}  // namespace

int main(int argc, char** argv) try {
  if (argc != 2)
    throw std::runtime_error("usage: from_plates FOLDER, where the simulated files and the model are written");
  fs::create_directories(argv[1]);
  fw::Random random(1);
  std::cout << "All these data are SIMULATED.\n\n";
  develop(argv[1], plan_and_run(argv[1], random));
  score_a_patient(argv[1], random);
} catch (const std::exception& error) {
  std::cerr << error.what() << '\n';
  return 1;
}
