// The hard cases stand for kinds of fault. Other tests check their known answers; here each keeps it in other guises.
#include <foldwise/conformance/detail/variations.hpp>

#include "support/fixtures.hpp"

namespace {

/// Rows shuffled, columns reversed and in other units, and times in another unit.
template <class Data>
Data disguised(const Data& data, double factor) {
  Data result =
      data.with_predictors(fw::detail::in_other_units(fw::detail::reversed_terms(data.predictors()), factor, 0));
  if constexpr (std::same_as<Data, fw::SurvivalData>)
    result = result.with_outcome({std::abs(factor) * data.outcome().time(), data.outcome().event()});
  return result.subset(fw::detail::shuffled_rows(data.rows()));
}

template <class Strategy, class Data>
void check_same_scores(const Strategy& strategy, const Data& data, const Data& other) {
  const auto model = strategy.fit(data);
  const auto again = strategy.fit(other);
  const VectorXd scores = model.predict(data.predictors());
  CHECK(fw::status_of(again) == fw::status_of(model));
  CHECK(gap(again.predict(other.predictors()), scores(fw::detail::shuffled_rows(data.rows()))) <=
        1e-6 * (1 + scores.cwiseAbs().maxCoeff()));
}

}  // namespace

TEST_CASE("the hard cases keep their answers with rows and columns in another order, and in extreme units") {
  const Json cases = fixture("hard-cases/cases.json");
  REQUIRE(cases.size() == 20);
  for (const auto& entry : cases.items()) {
    const std::string& name = entry.key();
    const HardCase hard(name);
    for (const double factor : {-1.0, 0x1p-40, 0x1p70}) {
      CAPTURE(name);
      CAPTURE(factor);
      if (name.starts_with("lasso")) {
        const auto data = fw::regression_data(hard.table, {.response = "y"});
        for (const double lambda : vector_of(hard.parameters.at("lambda")))
          check_same_scores(fw::Lasso{.lambda = lambda}, data, disguised(data, factor));
        continue;
      }
      const auto data = with_all_terms(hard.table);
      const auto other = disguised(data, factor);
      if (name.starts_with("metric")) {
        const double time = data.outcome().time().mean();
        const VectorXd scores = data.column("score");
        const VectorXd shuffled = std::abs(factor) * scores(fw::detail::shuffled_rows(data.rows()));
        CHECK(fw::HarrellC{}(other.outcome(), shuffled).value_or(-1) ==
              near(fw::HarrellC{}(data.outcome(), scores).value_or(-1), 1e-12));
        CHECK(fw::TimeAuc{std::abs(factor) * time}(other.outcome(), shuffled).value_or(-1) ==
              near(fw::TimeAuc{time}(data.outcome(), scores).value_or(-1), 1e-12));
        continue;
      }
      check_same_scores(fw::CoxLasso{.lambda = 0.01}, data, other);
      if (data.columns() >= data.rows()) continue;
      const auto cox = fw::Cox{}.fit(data);
      const auto again = fw::Cox{}.fit(other);
      CHECK(again.log_likelihood() == near(cox.log_likelihood(), 1e-8));
      CHECK(again.infinite() == cox.infinite());
      CHECK(again.aliased().size() == cox.aliased().size());
    }
  }
}
