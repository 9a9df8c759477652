#include "support/fixtures.hpp"
#include "support/simulate.hpp"

namespace {

void check_estimate(const fw::Estimate& actual, const Json& expected, double tolerance) {
  REQUIRE(actual.has_value() == !expected.is_null());
  if (actual.has_value()) {
    CHECK(actual.value() == near(expected, tolerance));
  } else {
    CHECK_THROWS_WITH_AS(static_cast<void>(actual.value()), doctest::Contains(actual.reason().c_str()), fw::Error);
  }
}

void check_pairs(const fw::Pairs& pairs, const Json& expected, const char* tied) {
  CHECK(pairs.concordant == expected.at("concordant").get<double>());
  CHECK(pairs.discordant == expected.at("discordant").get<double>());
  CHECK(pairs.tied_score == expected.at(tied).get<double>());
}

/// Each product is rounded before it is added, as in R. A fused multiply-add would break some of the ties.
VectorXd gbsg_index(const fw::Table& table) {
  VectorXd sum = VectorXd::Zero(table.rows());
  for (const auto& [name, slope] : {std::pair{"nodes", 0.05}, {"grade", 0.3}, {"pgr", -0.002}, {"size", 0.0071}})
    sum += VectorXd(slope * table.numbers(name));
  return sum;
}

}  // namespace

TEST_CASE("metrics match R's survival, timeROC, survivalROC and pec") {
  const Json reference = fixture("reference/metrics.json");
  const std::array<Names, 3> brier_terms{Names{"age", "meno", "size", "grade", "nodes", "pgr", "er", "hormon"},
                                         Names{"nodes"}, Names{"C1", "C2"}};
  for (std::size_t c = 0; c < 3; ++c) {
    CAPTURE(c);
    const Json& entry = reference.at("cases").at(c);
    const fw::Table table = example_table(entry.at("data"));
    const auto data = with_terms(table, brier_terms.at(c));
    const auto& y = data.outcome();
    const VectorXd score = c == 0 ? gbsg_index(table) : table.numbers(entry.at("score"));
    const std::vector<double> times = entry.at("times");
    check_pairs(fw::HarrellC::pairs(y, score), entry.at("pairs"), "tied.x");
    check_estimate(fw::HarrellC{}(y, score), entry.at("harrell_c"), 1e-11);
    check_estimate(fw::HarrellC::standard_error(y, score), entry.at("harrell_se"), 1e-10);
    check_estimate(fw::UnoC{.until = times.back()}(y, score), entry.at("uno_c_to_last_time"), 1e-10);
    const auto model = fw::Cox{.ties = fw::Ties::breslow}.fit(data);
    for (std::size_t k = 0; k < 3; ++k) {
      check_estimate(fw::auc_over_time(y, score, times).at(k), entry.at("auc_ipcw")[k], 1e-10);
      CHECK(fw::roc_curve(y, score, times[k]).area() == near(entry.at("auc_ipcw")[k], 1e-10));
      check_estimate(fw::TimeAuc{times[k], fw::RocEstimator::kaplan_meier}(y, score), entry.at("auc_heagerty_km")[k],
                     1e-10);
      const fw::Brier brier{.time = times[k]};
      check_estimate(brier(y, model.survival(data.predictors(), brier.times())), entry.at("brier")[k], 1e-8);
      check_estimate(fw::null_model_figure(brier, y), entry.at("brier_null_model")[k], 1e-10);
    }
  }
}

TEST_CASE("weighted concordance and its standard error match R on repeated rows") {
  const Json expected = fixture("reference/diagnostics.json").at("counted_concordance");
  const auto data = with_terms(example_table("gbsg.csv"), {"nodes"});
  const fw::SurvivalOutcome y(
      (data.outcome().time() / 30).array().ceil().matrix(), data.outcome().event(),
      {.weight = VectorXd::NullaryExpr(686, [](Index i) { return static_cast<double>(1 + i % 3); })});
  check_estimate(fw::HarrellC{}(y, data.column(0)), expected.at("c"), 1e-12);
  check_estimate(fw::HarrellC::standard_error(y, data.column(0)), expected.at("se"), 1e-11);
}

TEST_CASE("the hard metric cases") {
  for (const std::string name : {"metric-ties", "metric-censoring-zero", "metric-no-pairs"}) {
    CAPTURE(name);
    const HardCase hard(name);
    const auto data = with_all_terms(hard.table);
    const auto& y = data.outcome();
    const VectorXd score = data.column(0);
    check_pairs(fw::HarrellC::pairs(y, score), hard.expected.at("harrell"), "tied_score");
    check_estimate(fw::HarrellC{}(y, score), hard.expected.at("harrell").at("c"), hard.tolerance);
    fw::UnoC uno;
    if (!hard.parameters.at("tau").is_null()) uno.until = hard.parameters.at("tau").get<double>();
    check_estimate(uno(y, score), hard.expected.at("uno"), hard.tolerance);
    for (const Json& point : hard.expected.value("at", Json::array())) {
      check_estimate(fw::TimeAuc{point.at("horizon")}(y, score), point.at("auc"), hard.tolerance);
      check_estimate(fw::Brier{point.at("horizon")}(y, VectorXd(1 - score.array())), point.at("brier"), hard.tolerance);
    }
  }
}

TEST_CASE("horizons before the first event and past follow-up, with censoring estimated from other rows") {
  const HardCase hard("metric-horizon");
  const auto data = with_terms(hard.table, {"score"}, {.batch = "test"});
  const auto train = data.subset(data.batch().members().at(0)).outcome();
  const auto test = data.subset(data.batch().members().at(1));
  const std::vector<double> times = hard.parameters.at("horizons");
  const auto aucs = fw::auc_over_time(test.outcome(), test.column(0), times, {.censoring_from = train});
  for (std::size_t k = 0; k < times.size(); ++k) {
    check_estimate(aucs[k], hard.expected.at("at")[k].at("auc"), hard.tolerance);
    check_estimate(fw::Brier{times[k], train}(test.outcome(), VectorXd(1 - test.column(0).array())),
                   hard.expected.at("at")[k].at("brier"), hard.tolerance);
    check_estimate(fw::KaplanMeier(test.outcome())(times[k]), hard.expected.at("km_test")[k], hard.tolerance);
  }
  CHECK(has(aucs[0].reason(), "no events by time 2.5"));
  CHECK(has(aucs[2].reason(), "past the end of follow-up"));
  check_estimate(fw::KaplanMeier(test.outcome(), fw::PastFollowUp::carry_forward)(50), hard.expected.at("km_test_last"),
                 hard.tolerance);
}

TEST_CASE("metrics refuse bad predictions and options") {
  const auto data = simulate({});
  VectorXd score = data.column(0);
  CHECK_REFUSES(fw::TimeAuc{}(data.outcome(), score), "TimeAuc: time is nan");
  CHECK_REFUSES(fw::HarrellC{}(data.outcome(), score.head(5)), "5 values for 60 rows");
  CHECK_REFUSES(fw::Brier{.time = 1}(data.outcome(), score), "must lie in [0, 1]");
  CHECK_REFUSES((fw::IntegratedBrier{.from = 2, .until = 1}.times()), "later than from");
  score[6] = fw::missing;
  CHECK_REFUSES(fw::HarrellC{}(data.outcome(), score), "score in row 7 is nan");
}
