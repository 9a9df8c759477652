#include "support/fixtures.hpp"
#include "support/simulate.hpp"

TEST_CASE("MFP matches the reference: order, powers, shifts, scales and likelihood") {
  const Json reference = fixture("reference/mfp.json");
  for (const Json& entry : reference.at("fits")) {
    CAPTURE(entry.dump());
    const auto data = entry.at("data") == "gbsg.csv" ? with_all_terms(example_table("gbsg.csv")) : sepsis();
    const auto model =
        fw::Mfp{.select = entry.at("select"), .alpha = entry.at("alpha"), .linear = entry.at("linear")}.fit(data);
    CHECK(model.status() == fw::FitStatus::converged);
    CHECK(model.cox().log_likelihood() == near(entry.at("loglik"), 1e-10));
    for (Index k = 0; const auto& [name, term] : entry.at("terms").items()) {
      CHECK(at(model.choices, k).term == name);
      CHECK(at(model.choices, k++).powers == term.at("powers").get<std::vector<double>>());
    }
    for (const fw::Curve& curve : model.curves()) {
      const Json& term = entry.at("terms").at(model.step.schema.column_name(curve.column));
      CHECK(curve.shift == near(term.at("shift"), 1e-14));
      CHECK(curve.scale == near(term.at("scale"), 1e-14));
    }
  }
}

TEST_CASE("the hard case with zero and negative values: shifted, frozen, clamped, or refused") {
  const HardCase hard("fp-nonpositive");
  const auto data = with_all_terms(hard.table);
  for (std::size_t k = 0; const double power : hard.parameters.at("powers")) {
    const auto model = fw::Pipeline{fw::FractionalPolynomials{{{"x1", {power}}}}, fw::Cox{}}.fit(data);
    CHECK(model.model.log_likelihood() == near(hard.expected.at("loglik_by_power").at(k++), hard.tolerance));
  }
  const auto model = fw::Mfp{.select = 1, .alpha = 1, .degree = 1}.fit(data);
  CHECK(model.choices[0].powers == std::vector<double>{hard.expected.at("best_power").get<double>()});
  CHECK(model.curves()[0].shift == 2.5);
  const double rescaled = std::sqrt(model.curves()[0].scale / hard.parameters.at("scale").get<double>());
  check_entries(rescaled * model.coefficients(), hard.expected.at("coef"), hard.tolerance);
  CHECK(has(printed(model), "((x1 + 2.5)/10)^-0.5"));
  CHECK(has(printed(model), "unadjusted"));

  const fw::Predictors fresh(VectorXd{{-2, -2.5, -40, 0.3, 1e9, data.column("x1").maxCoeff()}}, {"x1"});
  const VectorXd scores = model.predict(fresh);
  CHECK(scores[1] == scores[0]);
  CHECK(scores[2] == scores[0]);
  CHECK(scores[4] == scores[5]);
  CHECK(gap(model.freeze().predict(fresh), scores) == 0);
  const std::vector<fw::OutOfRange> outside = model.freeze().out_of_range(fresh);
  REQUIRE(outside.size() == 3);
  CHECK((outside[1].row == 2 && outside[1].term == "x1" && outside[1].value == -40 && outside[1].lowest == -2 &&
         outside[1].clamped));
  CHECK_REFUSES(fw::Mfp{.shift = false}.fit(data), "\"x1\" has the value -2");
  CHECK_REFUSES((fw::FractionalPolynomials{{{"x1", {0.5}}}, false}.fit(data)), "\"x1\" has the value -2");
}

TEST_CASE("the pruned search finds the pair of powers that 36 full fits find, also with outliers") {
  const std::vector<double> powers{-2, -1, -0.5, 0, 0.5, 1, 2, 3};
  for (std::uint64_t seed = 1; seed <= 12; ++seed) {
    CAPTURE(seed);
    const auto base =
        simulate({.rows = 70, .columns = 3, .days = 9, .strata = 2, .weights = true, .offset = true, .seed = seed});
    MatrixXd x = base.predictors().matrix();
    x.col(0) = seed % 2 == 0 ? (x.col(0).array() - 25).exp().eval() : (x.col(0).array() - 25).eval();
    const auto data = base.with_predictors(base.predictors().with_values(x, base.schema()));
    double best = -1e300;
    for (const double p : powers)
      for (const double q : powers)
        if (p <= q)
          best = std::max(
              best,
              fw::Pipeline{fw::FractionalPolynomials{{{"x1", {p, q}}}}, fw::Cox{}}.fit(data).model.log_likelihood());
    CHECK(fw::Mfp{.select = 1, .alpha = 1, .linear = {"x2", "x3"}}.fit(data).cox().log_likelihood() ==
          near(best, 1e-9));
  }
}

TEST_CASE("MFP that goes round in circles ends in a flagged model that does not depend on the cap") {
  const auto data = sepsis();
  const fw::Mfp mfp{.select = 0.15, .alpha = 0.05};
  const auto cv = fw::cross_validate(data, mfp, fw::StratifiedKFold{.repeats = 20});
  REQUIRE(cv.counts().flagged > 0);
  CHECK(cv.pooled(fw::HarrellC{}).has_value());
  CHECK(has(printed(cv), "did not settle"));
  for (std::size_t s = 0; s < cv.splits().size(); ++s) {
    if (cv.model(s).status() != fw::FitStatus::unsettled) continue;
    const auto train = data.subset(cv.splits()[s].training_rows(data.rows()));
    for (const int cap : {21, 1000}) {
      const auto again = fw::Mfp{.select = 0.15, .alpha = 0.05, .max_cycles = cap}.fit(train);
      CHECK(again.status() == fw::FitStatus::unsettled);
      CHECK(gap(again.predict(data.predictors()), cv.model(s).predict(data.predictors())) == 0);
    }
  }
  CHECK(has(printed(fw::Mfp{.max_cycles = 1}.fit(data)), "did not settle"));
}

TEST_CASE("a power's name gives way to a column that has it already") {
  const auto base = simulate({.columns = 2});
  const auto data =
      base.with_predictors(base.predictors().with_values(base.predictors().matrix() / 25, {"a", "log(a)"}));
  CHECK(fw::FractionalPolynomials{{{"a", {0}}}}.fit(data).result.term_names() == Names{"log(a)'", "log(a)"});
}

TEST_CASE("MFP keeps what it must, leaves few-valued terms linear, and refuses bad options") {
  const auto data = with_all_terms(example_table("gbsg.csv"));
  const auto model = fw::Mfp{.alpha = 1, .keep = {"er", "grade"}}.fit(data);
  for (const auto& [term, powers] : model.choices) {
    if (term == "er") CHECK(powers.size() == 2);
    if (term == "grade") CHECK(powers == std::vector<double>{1});
  }
  CHECK(fw::OnColumns{{}, fw::Mfp{}}.fit(data).selected().empty());
  CHECK_REFUSES(fw::Mfp{.select = 0}.fit(data), "select is 0");
  CHECK_REFUSES(fw::Mfp{.linear = {"agee"}}.fit(data), "\"agee\"");
  CHECK_THROWS_WITH(static_cast<void>(fw::Mfp{}.fit(with_all_terms(example_table("nki70.csv")))),
                    doctest::Contains("only 48 events"));
}
