#include "support/fixtures.hpp"

TEST_CASE("Kaplan-Meier and the log-rank test match R") {
  const Json reference = fixture("reference/cox.json");
  const Json& expected = reference.at("kaplan_meier");
  const auto data = with_terms(example_table("gbsg.csv"), {}, {.batch = "grade"});
  const fw::KaplanMeier curve(data.outcome());
  for (std::size_t k = 0; k < 3; ++k) {
    const double time = expected.at("times")[k];
    CHECK(curve(time).value() == near(expected.at("survival")[k], 1e-11));
    CHECK(curve.standard_error(time).value() == near(expected.at("standard_error")[k], 1e-11));
    CHECK(curve.interval(time).lower.value() == near(expected.at("lower_log")[k], 1e-11));
    CHECK(curve.interval(time).upper.value() == near(expected.at("upper_log")[k], 1e-11));
  }
  const auto test = fw::log_rank(data.outcome(), data.batch());
  CHECK(test.statistic == near(reference.at("logrank").at("chisq"), 1e-11));
  CHECK(test.df == 2);
}

TEST_CASE("Nelson-Aalen, log-log intervals and the stratified log-rank test match R on tied times") {
  const Json reference = fixture("reference/diagnostics.json");
  const auto data = with_terms(example_table("gbsg.csv"), {}, {.batch = "grade", .stratum = "meno"});
  const fw::SurvivalOutcome months((data.outcome().time() / 30).array().ceil().matrix(), data.outcome().event(),
                                   {.stratum = data.outcome().stratum()});
  const Json& expected = reference.at("curves");
  for (std::size_t k = 0; k < 3; ++k) {
    const double time = reference.at("times")[k];
    const auto interval = fw::KaplanMeier(months).interval(time, 0.95, fw::KaplanMeier::Scale::log_log);
    CHECK(interval.lower.value() == near(expected.at("lower_log_log")[k], 1e-11));
    CHECK(interval.upper.value() == near(expected.at("upper_log_log")[k], 1e-11));
    CHECK(fw::NelsonAalen(months)(time).value() == near(expected.at("hazard")[k], 1e-11));
    CHECK(fw::NelsonAalen(months).standard_error(time).value() == near(expected.at("hazard_error")[k], 1e-11));
  }
  const auto test = fw::log_rank(months, data.batch());
  CHECK(test.statistic == near(reference.at("log_rank").at("chisq"), 1e-11));
  CHECK(test.p_value() == near(reference.at("log_rank").at("p"), 1e-9));
  check_entries(test.expected, reference.at("log_rank").at("expected"), 1e-11);
}

TEST_CASE("Kaplan-Meier at time 0, at its end, and at a time that is off by rounding") {
  const HardCase hard("cox-time-zero");
  const fw::KaplanMeier curve(with_all_terms(hard.table).outcome());
  for (std::size_t k = 0; k < 3; ++k)
    CHECK(curve(hard.parameters.at("km_times")[k]).value() == near(hard.expected.at("km")[k], 1e-11));

  const fw::KaplanMeier to_zero({VectorXd{{0.1 + 0.2, 1}}, VectorXi{{1, 1}}});
  CHECK(to_zero(0.3).value() == near(0.5, 1e-15));
  CHECK(to_zero(7).value() == 0);
  CHECK_FALSE(to_zero.interval(7).lower.has_value());
  CHECK(has(printed(to_zero), "survival"));
}
