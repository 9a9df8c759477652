// A user's own strategy, resampler and metric: no inheritance, and a few lines each.
#include "support/checks.hpp"

namespace {

/// Scores by the column whose mean is highest among the rows with an event.
struct BestMarker {
  struct Model {
    Index column;
    [[nodiscard]] VectorXd predict(const fw::Predictors& x) const { return x.column(column); }
  };

  [[nodiscard]] Model fit(const fw::SurvivalData& train) const {
    Model best{};
    (train.predictors().matrix().transpose() * train.outcome().event().cast<double>()).maxCoeff(&best.column);
    return best;
  }
};

/// Trains on the rows so far and tests on the next few, as if they had been recruited in this order.
struct Forward {
  Index block = 2;

  [[nodiscard]] std::vector<fw::Split> splits(const fw::SurvivalData& data) const {
    std::vector<fw::Split> result;
    fw::Rows seen;
    for (Index row = 0; row < data.rows(); seen.push_back(row++)) {
      if (row >= block && row % block == 0) result.push_back({.train = seen});
      if (row >= block) result.back().test.push_back(row);
    }
    return result;
  }
};

/// The mean score of the rows with an event.
struct ScoreOfEvents {
  static constexpr fw::Better better = fw::Better::higher;
  static constexpr fw::Needs needs = fw::Needs::score;

  [[nodiscard]] fw::Estimate operator()(const fw::SurvivalOutcome& outcome, const VectorXd& scores) const {
    if (outcome.event_count() == 0) return fw::Estimate::undefined("no events");
    return scores.dot(outcome.event().cast<double>()) / static_cast<double>(outcome.event_count());
  }
};

const fw::SurvivalData eight_rows{MatrixXd{{5, 1}, {0, 9}, {2, 20}, {4, 10}, {7, 30}, {8, 8}, {1, 1}, {2, 2}},
                                  VectorXd::LinSpaced(8, 1, 8), VectorXi{{1, 0, 1, 1, 1, 0, 0, 0}}};

}  // namespace

static_assert(fw::ModelStrategy<BestMarker, fw::SurvivalData> && !fw::PathStrategy<BestMarker, fw::SurvivalData>);
static_assert(fw::Resampler<Forward, fw::SurvivalData> && fw::Metric<ScoreOfEvents, fw::SurvivalOutcome>);

TEST_CASE("a user's own components run through cross_validate") {
  // The first fold picks column 1 and scores its events 2 and 4. The second picks column 2 and scores its event 30.
  const auto cv = fw::cross_validate(eight_rows, BestMarker{}, Forward{});
  CHECK(cv.pooled(ScoreOfEvents{}).value() == 12);
  const fw::Figure averaged = cv.averaged(ScoreOfEvents{});
  CHECK(averaged.value() == 16.5);
  CHECK(averaged.spread().value() == near(27 / std::sqrt(2.0), 1e-15));
  CHECK(has(printed(averaged), "undefined in 1 of 3 folds: no events"));
  CHECK(cv.apparent(ScoreOfEvents{}).value() == near((5 + 31.0 / 3 + 61.0 / 4) / 3, 1e-15));
  CHECK(cv.optimism(ScoreOfEvents{}).value() == near((5 - 3 + 31.0 / 3 - 30) / 2, 1e-15));
}

TEST_CASE("once erased, asking a model for what it lacks is an error that names it") {
  const auto comparison = fw::compare(eight_rows, {{"marker", BestMarker{}}}, Forward{});
  CHECK(comparison["marker"].pooled(ScoreOfEvents{}).value() == 12);
  CHECK(comparison["marker"].model(2).get<BestMarker::Model>()->column == 1);
  CHECK_REFUSES(comparison["marker"].pooled(fw::Brier{.time = 4}), "no survival(x, times)");
  CHECK_REFUSES(comparison["marker"].selection_frequency(), "no selected()");
  CHECK_REFUSES(comparison["other"], "there are marker");
}
