#include "support/regression.hpp"

TEST_CASE("sample sizes match Schoenfeld's formula by hand, and Riley's published examples") {
  CHECK(fw::events_needed({.hazard_ratio = 2, .two_sided = true}) == 66);  // 4 (1.960 + 0.842)^2 / log^2 2 is 65.3
  CHECK(fw::events_needed({.hazard_ratio = 0.5, .share = 0.25, .power = 0.9}) ==
        96);  // (1.645 + 1.282)^2 / 0.09008 is 95.1
  const fw::SampleSize survival = fw::sample_size(
      {.coefficients = 25, .r_squared = 0.051, .event_rate = 0.065, .mean_follow_up = 2.07, .horizon = 2});
  CHECK((survival.patients() == 4286 && survival.criteria[1].second == 866));
  const auto margin = [](Index n) {
    return std::exp(-2 * (0.065 - 1.959964 * std::sqrt(0.065 / (2.07 * static_cast<double>(n))))) - std::exp(-0.13);
  };
  CHECK((margin(survival.criteria[2].second) <= 0.05 && margin(survival.criteria[2].second - 1) > 0.05));
  const fw::SampleSize continuous =
      fw::sample_size(fw::ContinuousStudy{.coefficients = 25, .r_squared = 0.2, .variation = 0.6 / 1.9});
  CHECK((continuous.patients() == 918 && continuous.criteria[1].second == 401 && continuous.criteria[2].second == 259));
  CHECK(has(printed(fw::events_per_variable(sepsis())), "44 events for 9 coefficients: 4.89 each, which is too few"));
  CHECK(fw::EventsPerVariable{50, 10}.verdict() == "risky");
  CHECK_REFUSES(fw::events_needed({.hazard_ratio = 1}), "differ from 1");
  CHECK_REFUSES(fw::sample_size(fw::SurvivalStudy{25, 0.7, 0.065, 2.07, 2}), "under 0.555");
  CHECK_REFUSES(fw::sample_size(fw::SurvivalStudy{25, 0.1, 0.065, 756, 2}), "one unit of time");
}

TEST_CASE("the learning curve of least squares follows its known error, 1 + p / (n - p - 2)") {
  VectorXd errors = VectorXd::Zero(2);
  for (std::uint64_t seed = 0; seed < 30; ++seed) {
    const auto data = simulate_response({.rows = 200, .columns = 10, .seed = seed});
    const fw::LearningCurve curve =
        fw::learning_curve(data, fw::LeastSquares{}, fw::KFold{}, fw::MeanSquaredError{}, {0.2, 1});
    CHECK(curve.points[0].training_rows == near(32, 1e-12));
    CHECK(curve.points[1].figure.value() ==
          fw::cross_validate(data, fw::LeastSquares{}, fw::KFold{}).pooled(fw::MeanSquaredError{}).value());
    errors += VectorXd{{curve.points[0].figure.value(), curve.points[1].figure.value()}} / 30;
  }
  CHECK(errors[0] == near((1 + 1.0 / 32) * (1 + 10.0 / 20), 0.08));
  CHECK(errors[1] == near((1 + 1.0 / 160) * (1 + 10.0 / 148), 0.06));
}

TEST_CASE("plates are filled evenly and balanced, with subjects whole and the test set apart") {
  const auto lung = with_all_terms(example_table("lung.csv"), {"inst"});
  const fw::PlateDesign design = fw::assign_plates(lung, {.plate_size = 20, .test_share = 0.25});
  CHECK((design.training_plates == 9 && design.plates.size() == 12));
  fw::Rows all;
  for (const fw::Rows& plate : design.plates) {
    CHECK(plate.size() == 19);
    CHECK(std::abs(static_cast<double>(lung.subset(plate).outcome().event_count()) - 165.0 / 12) < 1);
    CHECK(std::abs(lung.subset(plate).column("age").mean() - lung.column("age").mean()) < 1);
    all.insert(all.end(), plate.begin(), plate.end());
  }
  CHECK(fw::detail::distinct(all) == fw::detail::sequence(228));
  const fw::PlateAudit audit = fw::audit_plates(lung, design.labels(), design.sets());
  CHECK((audit.imbalanced().empty() && audit.mixed_plates.empty()));

  const auto paired = diabetes().subset({0, 0, 0, 1, 1, 2, 2, 3, 3, 4, 5});
  const fw::Groups plates = fw::assign_plates(paired, {.plate_size = 4}).labels();
  for (Index i = 1; i < paired.rows(); ++i)
    CHECK((paired.unit(i) != paired.unit(i - 1) || plates.code(i) == plates.code(i - 1)));
  for (const fw::Rows& plate : plates.members()) CHECK(plate.size() <= 4);
  CHECK_REFUSES(fw::assign_plates(paired, {.plate_size = 2}), "be at least 3");
}

TEST_CASE("an audit finds plates that were filled by outcome, and plates that mix training and test") {
  const auto data = diabetes();
  const VectorXi high = (data.outcome().response().array() > 140).cast<int>();
  VectorXi alternate(442);
  for (int i = 0; i < 442; ++i) alternate[i] = i % 2;
  const fw::PlateAudit audit = fw::audit_plates(data, high, alternate);
  CHECK(audit.imbalanced().front() == "(outcome)");
  CHECK(audit.mixed_plates == Names{"0", "1"});
  CHECK(audit.variables[3].between ==
        near(fw::LeastSquares::fit({high.cast<double>(), data.column("bmi")}).r_squared(), 1e-10));
  CHECK(audit.variables[3].by_chance == near(1.0 / 441, 0.1));
}
