#include "support/fixtures.hpp"
#include "support/regression.hpp"
#include "support/simulate.hpp"

TEST_CASE("backward elimination by AIC matches the reference") {
  const Json reference = fixture("reference/cox.json");
  for (const Json& entry : reference.at("backward_aic")) {
    const auto data = entry.at("data") == "gbsg.csv" ? with_all_terms(example_table("gbsg.csv")) : sepsis();
    const auto fitted = fw::BackwardAic{}.fit(data);
    CHECK(fitted.model.aic() == near(entry.at("aic"), 1e-10));
    REQUIRE(fitted.selected().size() == entry.at("coefficients").size());
    for (Index j = 0; const std::string& name : fitted.selected())
      CHECK(fitted.coefficients()[j++] == near(entry.at("coefficients").at(name), 1e-7));
  }
}

TEST_CASE("backward elimination takes the steps that full refits take, with categories whole and kept terms kept") {
  for (std::uint64_t seed = 1; seed <= 10; ++seed) {
    const auto base =
        simulate({.rows = 90, .columns = 7, .effect = 0.3, .days = 10, .strata = 2, .weights = true, .seed = seed});
    MatrixXd x = base.predictors().matrix();
    for (Index i = 0; i < 90; ++i) x.row(i).head(2) << (x(i, 0) > 25.5 ? 1 : 0), (x(i, 0) < 24.5 ? 1 : 0);
    const std::vector<fw::Term> terms{{"group", {"a", "b", "c"}}, {"p"}, {"q"}, {"r"}, {"s"}, {"t"}};
    const auto data = base.with_predictors(base.predictors().with_values(x, terms));
    const auto aic = [&](const Names& names) { return fw::OnColumns{names, fw::Cox{}}.fit(data).model.aic(); };
    Names best = data.schema().term_names();
    for (Names current; current != best;) {
      current = best;
      for (const std::string& name : current) {
        Names rest = current;
        std::erase(rest, name);
        if (name != "s" && aic(rest) < aic(best)) best = rest;
      }
    }
    CHECK(fw::BackwardAic{.keep = {"s"}}.fit(data).selected() == best);
  }
}

TEST_CASE("aliased terms go first, but not in place of a kept one") {
  const auto data = with_all_terms(HardCase("cox-aliased").table);
  CHECK(fw::BackwardAic{}.fit(data).model.aliased().empty());
  const auto kept = fw::BackwardAic{.keep = {"x3"}}.fit(data);
  CHECK(kept.model.aliased().empty());
  CHECK(fw::detail::contains(kept.selected(), "x3"));
}

TEST_CASE("SelectThenRefit joins any selector to any fitter") {
  const auto data = sepsis();
  const fw::CoxLasso lasso{.lambda = 0.06};
  const Names chosen = lasso.fit(data).selected();
  REQUIRE_FALSE(fw::detail::contains(chosen, "G4"));
  const auto same = [&](const auto& a, const auto& b) {
    return gap(a.fit(data).predict(data.predictors()), b.fit(data).predict(data.predictors())) == 0;
  };
  CHECK(same(fw::SelectThenRefit{lasso, fw::Cox{}}, fw::OnColumns{chosen, fw::Cox{}}));
  CHECK(same(fw::SelectThenRefit{lasso, fw::Mfp{.select = 1, .linear = {"G4"}}},
             fw::OnColumns{chosen, fw::Mfp{.select = 1}}));
  Names with_kept = chosen;
  with_kept.emplace_back("G4");
  const fw::Tuned ridge{fw::CoxRidge{.keep = {"G4"}}};
  CHECK(same(fw::SelectThenRefit{fw::AnyStrategy<fw::SurvivalData>(lasso), ridge}, fw::OnColumns{with_kept, ridge}));
  CHECK(fw::SelectThenRefit{fw::CoxLasso{.lambda = 9}, fw::Tuned{fw::CoxRidge{}}}
            .fit(data)
            .predict(data.predictors())
            .isZero(0));
  CHECK(fw::SelectThenRefit{fw::Mfp{}, fw::Cox{}}.fit(data).selected() == Names{"C2", "G2"});
  CHECK(has(printed(fw::SelectThenRefit{lasso, fw::Cox{}}.fit(data)), "unadjusted"));
  CHECK_REFUSES((fw::SelectThenRefit{lasso, fw::Mfp{.linear = {"G44"}}}.fit(data)), "\"G44\"");
}

TEST_CASE("options that name a term which a selection dropped do not end the run") {
  const auto data = sepsis();
  const auto terms = [&](const auto& strategy) { return strategy.fit(data).selected(); };
  const fw::BackwardAic backward;
  CHECK(terms(fw::SelectThenRefit{backward, fw::Pipeline{fw::Dichotomise{{{"C3", 12.0}}}, fw::Cox{}}}) ==
        Names{"C1", "C2", "G2"});
  CHECK(terms(fw::SelectThenRefit{backward,
                                  fw::Pipeline{fw::MedianImpute{}, fw::CoxRidge{.lambda = 0.1, .keep = {"G4"}}}}) ==
        Names{"C1", "C2", "G2", "G4"});
  CHECK(terms(fw::Pipeline{fw::UnivariateScreen{.most = 1}, fw::Mfp{.linear = {"G4"}}}) == Names{"C2"});
  CHECK(has(printed(fw::Pipeline{fw::UnivariateScreen{.most = 2}, fw::Cox{}}.fit(data)), "unadjusted"));
  CHECK_REFUSES((fw::AtPenalty{fw::CoxLasso{.lambda = 1}, 1.0}.fit(data)), "leave it out");
}

TEST_CASE("univariate screening keeps the terms with the smallest p-values of their own fits") {
  const auto check = [](const auto& data, const auto& p_value) {
    Names names = data.schema().term_names();
    fw::detail::sort_by(names, p_value);
    const auto kept = [&](const fw::UnivariateScreen& screen) {
      const Names terms = screen.fit(data).schema.term_names();
      return std::set(terms.begin(), terms.end());
    };
    CHECK(kept({.most = 2, .keep = {names.back()}}) == std::set{names[0], names[1], names.back()});
    CHECK(kept({.threshold = p_value(names[4]) * 1.0001}).size() == 5);
    CHECK(kept({.threshold = p_value(names[4]) * 0.9999}).size() == 4);
    CHECK_REFUSES(kept({}), "or a threshold");
  };
  const auto survival = simulate({.columns = 12, .days = 8, .strata = 2, .weights = true});
  check(survival, [&](const std::string& name) {
    return fw::OnColumns{{name}, fw::Cox{}}.fit(survival).model.score_test().p_value();
  });
  const auto continuous = simulate_response({.columns = 12});
  check(continuous, [&](const std::string& name) {
    return fw::OnColumns{{name}, fw::LeastSquares{}}.fit(continuous).model.p_value();
  });
  CHECK(fw::SelectThenRefit{fw::UnivariateScreen{.most = 3}, fw::Cox{}}.fit(survival).selected().size() == 3);
}

TEST_CASE("Dichotomise splits above the cut-off, keeps the name, and leaves a missing value missing") {
  const fw::RegressionData data{VectorXd{{3, 4, 4.5, fw::missing}}, VectorXd{{1, 2, 3, 4}}};
  const fw::Predictors cut = fw::Dichotomise{{{"x1", 4.0}}}.fit(data).apply(data.predictors());
  CHECK(gap(cut.column("x1").head(3), VectorXd{{0, 0, 1}}) == 0);
  CHECK(std::isnan(cut.column("x1")[3]));
  CHECK(cut.schema().column_name(0) == "x1=over 4");
  CHECK_REFUSES((fw::Dichotomise{{{"x1", 4.0}}}.fit(data.with_predictors(cut))), "categorical already");
}

TEST_CASE("BestOf passes over strategies that fail, and says why if all do") {
  const auto data = simulate({.rows = 60, .columns = 70});
  fw::Strategies<fw::SurvivalData> list{{"all", fw::Cox{}}};
  CHECK_THROWS_WITH(static_cast<void>(fw::BestOf{list, fw::KFold{}, fw::HarrellC{}}.fit(data)),
                    doctest::Contains("not estimable"));
  list.push_back({"null", fw::OnColumns{{}, fw::Cox{}}});
  list.push_back({"true", fw::OnColumns{{"x1", "x2", "x3"}, fw::Cox{}}});
  const auto model = fw::BestOf{list, fw::KFold{}, fw::Brier{.time = 0.5}}.fit(data);
  CHECK(model.chosen() == "true");
  CHECK(model.freeze().selected() == Names{"x1", "x2", "x3"});
}

TEST_CASE("the bound that lets backward elimination skip a candidate holds, and is close for a weak term") {
  for (std::uint64_t seed = 0; seed < 30; ++seed) {
    const auto data = simulate({.rows = seed % 2 == 0 ? 30 : 400,
                                .columns = 6,
                                .days = 9,
                                .strata = 2,
                                .weights = seed % 3 == 0,
                                .offset = true,
                                .seed = seed});
    fw::detail::Submodels<> models(data, fw::Ties::efron, "test");
    const VectorXd bounds = models.least_rises(models.columns_of(fw::detail::sequence(6)), models.full());
    for (Index j = 0; j < 6; ++j) {
      Names others = data.schema().term_names();
      others.erase(others.begin() + j);
      const double rise =
          fw::Cox{}.fit(data).log_likelihood() - fw::OnColumns{others, fw::Cox{}}.fit(data).model.log_likelihood();
      CHECK(bounds[j] <= rise + 1e-9);
      if (data.rows() == 400 && rise < 1) CHECK(bounds[j] > 0.7 * rise - 1e-5);
    }
  }
}
