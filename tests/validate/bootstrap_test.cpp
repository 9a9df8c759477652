#include "support/regression.hpp"

TEST_CASE("the bootstrap draws whole subjects or batches, and tests on the rest") {
  const auto data = simulate({.rows = 200, .batches = 8});
  double out_of_bag = 0;
  for (const fw::Split& split : fw::Bootstrap{}.splits(data)) {
    CHECK(split.training_rows(200).size() == 200);
    CHECK(fw::detail::distinct(split.training_rows(200)).size() + split.test.size() == 200);
    out_of_bag += static_cast<double>(split.test.size()) / 200 / 200;
  }
  CHECK(out_of_bag == near(std::pow(1 - 1.0 / 200, 200), 0.02));
  for (const fw::Split& split : fw::Bootstrap{.draws = 20, .by = fw::Draw::batches}.splits(data))
    for (const Index held : split.test)
      for (const Index trained : split.training_rows(200))
        REQUIRE(data.batch().code(held) != data.batch().code(trained));
}

TEST_CASE(".632+ and its parts match pec on pec's samples") {
  const Json expected = fixture("reference/validation.json").at("bootstrap");
  const auto data = with_all_terms(example_table("gbsg.csv")).subset(fw::detail::sequence(expected.at("rows")));
  fw::detail::SameSplits samples;
  for (const fw::Rows train : expected.at("samples"))
    samples.given.push_back(
        {fw::Split{.test = train}.training_rows(data.rows()), train, static_cast<int>(samples.given.size())});
  const fw::BootstrapValidation boot{fw::Cox{}.fit(data), fw::cross_validate(data, fw::Cox{}, samples),
                                     fw::Draw::subjects};
  const fw::BootstrapEstimates found = boot.estimates(fw::Brier{.time = expected.at("time")});
  CHECK(found.apparent.value() == near(expected.at("apparent"), 1e-7));
  CHECK(found.out_of_bag.value() == near(expected.at("out_of_bag"), 1e-7));
  CHECK(found.no_information.value() == near(expected.at("no_information"), 1e-7));
  CHECK(found.point_632_plus.value() == near(expected.at("point_632_plus"), 1e-7));
  CHECK(boot.no_information(fw::HarrellC{}).value() == 0.5);
}

TEST_CASE(".632+ by hand: no overfitting gives .632, and full overfitting the out-of-bag error") {
  CHECK(fw::point_632_plus(0.2, 0.1, 0.5) == near(0.368 * 0.2 + 0.632 * 0.1, 1e-14));
  CHECK(fw::point_632_plus(0, 0.5, 0.5) == near(0.5, 1e-14));
  CHECK(fw::point_632_plus(0.1, 0.3, 0.5) == near(0.1 + 0.2 * 0.632 / (1 - 0.184), 1e-14));
}

TEST_CASE("the optimism of least squares is 2 p / n of the variance, and .632+ refuses batches") {
  double optimism = 0;
  for (std::uint64_t seed = 0; seed < 10; ++seed) {
    const auto boot = fw::bootstrap_validate(simulate_response({.rows = 300, .columns = 9, .seed = seed}),
                                             fw::LeastSquares{}, {.draws = 100});
    optimism +=
        (boot.optimism_corrected(fw::MeanSquaredError{}).value() - boot.apparent(fw::MeanSquaredError{}).value()) / 10;
  }
  CHECK(optimism == near(2 * 10.0 / 300, 0.1));
  const auto plates = fw::bootstrap_validate(sepsis(), fw::Cox{}, {.draws = 10, .by = fw::Draw::batches});
  CHECK_REFUSES(plates.point_632_plus(fw::HarrellC{}), "whole batches are drawn");
  CHECK(has(printed(plates.estimates(fw::HarrellC{})), "whole batches are drawn"));
  const auto noise = simulate({.rows = 50, .columns = 200, .effect = 0});
  CHECK(has(printed(fw::bootstrap_validate(noise, fw::CoxRidge{.lambda = 1}, {.draws = 10}).estimates(fw::HarrellC{})),
            "flatters"));
}
