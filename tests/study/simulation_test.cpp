// Small, seeded runs of the experiments in docs/simulation.md. Bounds are about three standard errors wide.
#include "simulation/experiments.hpp"
#include "support/fixtures.hpp"

TEST_CASE("with outcomes shuffled, the nested best of a list scores about 0.5, and the winner's own figure does not") {
  const auto list = fw::survival_catalogue(sepsis(), {.stepwise = false});
  const VectorXd c = simulation::picking_the_best(sepsis(), {list.begin(), list.begin() + 14}, 60).mean;
  CHECK(c[0] > 0.55);
  CHECK(std::abs(c[1] - 0.5) < 0.025);
}

TEST_CASE("scheme A overstates performance on new plates only where they differ in both expression and outcome") {
  const VectorXd confounded = simulation::scheme_bias(1, 1, 60).mean;
  CHECK(confounded[1] > 0.08);
  CHECK(confounded[2] < 0.02);
  CHECK(simulation::scheme_bias(0, 0, 60).mean.tail(2).cwiseAbs().maxCoeff() < 0.03);
}

TEST_CASE("intervals cover the truth, but one by patient does not hold for new plates") {
  const VectorXd patients = simulation::test_set_coverage(210, 0, fw::Draw::subjects, 600, 200).mean;
  CHECK(patients[0] >= 100);
  CHECK((patients.tail(2).array() - 0.945).abs().maxCoeff() < 0.035);
  CHECK(simulation::test_set_coverage(240, 10, fw::Draw::subjects, 60, 100).mean[1] < 0.85);
  CHECK(simulation::test_set_coverage(240, 20, fw::Draw::batches, 60, 100).mean[1] > 0.85);
  CHECK(simulation::out_of_fold_coverage(100, 15, 0, 200).mean[0] > 0.9);
}

TEST_CASE("permutation tests reject about 5% of true nulls, plates or not, and most false ones") {
  CHECK(std::abs(simulation::permutation_rejections(0, 1, true, 200).mean[0] - 0.05) < 0.045);
  CHECK(simulation::permutation_rejections(0, 1, false, 40).mean[0] > 0.3);
  CHECK(simulation::permutation_rejections(0.8, 0, true, 20).mean[0] > 0.7);
  CHECK(std::abs(simulation::added_value_rejections(0, 0, 200).mean[0] - 0.05) < 0.045);
  CHECK(simulation::added_value_rejections(0.6, 0, 20).mean[1] > 0.4);
}

TEST_CASE("the checks find a covariate that was left out, and check (c) clears a harmless one that fools check (b)") {
  const VectorXd real = simulation::omitted_detections(0.5, 0, 30).mean;
  CHECK(std::min(real[0], real[2]) > 0.9);
  const VectorXd harmless = simulation::omitted_detections(0, 0.7, 100).mean;
  CHECK(harmless[1] > 0.9);
  CHECK(harmless[2] < 0.12);
}

TEST_CASE("imputation in folds recovers coefficients that simpler ways miss, and does not leak") {
  const VectorXd found = simulation::imputed_coefficients(40).mean;
  CHECK(gap(found.segment(6, 2), found.head(2)) < 0.05);
  CHECK(gap(found.segment(2, 2), found.head(2)) > 0.1);
  CHECK(gap(found.segment(4, 2), found.head(2)) > 0.1);
  const VectorXd c = simulation::imputation_leak(40).mean;
  CHECK(c[0] < 0.52);
  CHECK(c[1] > 0.55);
}
