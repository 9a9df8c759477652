// The fitters against their definitions, on small inputs rich in ties, zeros, duplicates and extreme scales.
#include "support/plain_cox.hpp"
#include "support/regression.hpp"

namespace {

struct Awkward {
  MatrixXd x;
  VectorXd time, weight;
  VectorXi event;

  explicit Awkward(std::uint64_t seed, int least_power) {
    fw::Random random(seed);
    const auto below = [&](Index bound) { return static_cast<double>(random.below(bound)); };
    const Index n = 8 + random.below(25);
    x = MatrixXd::NullaryExpr(n, 2 + random.below(seed % 3 == 0 ? 40 : 5), [&] { return below(2) * (below(5) - 2); });
    x.col(random.below(x.cols())) = x.col(0);
    x.row(n - 1) = x.row(0);
    for (Index j = 0; j < x.cols(); ++j) x.col(j) *= std::pow(10.0, least_power + below(2) * below(60));
    time = VectorXd::NullaryExpr(n, [&] { return below(5); });
    weight = VectorXd::NullaryExpr(n, [&] { return 1 + below(2) * below(100); }) * std::pow(10.0, below(21) - 10);
    event = VectorXi::NullaryExpr(n, [&] { return below(3) > 0 ? 1 : 0; });
    time[1] = 0;
    event[1] = 1;
  }
};

}  // namespace

TEST_CASE("on awkward data the Cox likelihood is the definition's, and penalized fits meet their conditions") {
  for (std::uint64_t seed = 0; seed < 200; ++seed) {
    CAPTURE(seed);
    const Awkward a(seed, -9);
    const fw::SurvivalData data(a.x, a.time * (seed % 2 == 0 ? 1e-90 : 1e90), a.event, {.weight = a.weight});
    const fw::Ties ties = seed % 4 < 2 ? fw::Ties::efron : fw::Ties::breslow;
    const double alpha = seed % 5 < 3 ? 1 : 0.3;
    const auto model = fw::CoxElasticNet{.lambda = 0.02, .penalty = {alpha}, .ties = ties}.fit(data);
    CHECK(model.status() == fw::FitStatus::converged);
    CHECK(PlainPenalized(data, model.coefficients(), 0.02, alpha, VectorXd::Ones(a.x.cols()), ties).kkt_residual <=
          1e-6);

    const auto first = fw::OnColumns{{"x1"}, fw::Cox{.ties = ties}}.fit(data);
    const PlainCox plain(data.outcome(), first.predict(data.predictors()), ties);
    CHECK(first.model.log_likelihood() == near(plain.log_likelihood, 1e-9));
    CHECK(std::abs(plain.by_score.dot(a.x.col(0))) <= 1e-7 * a.weight.sum() * a.x.col(0).norm());
  }
}

TEST_CASE("on awkward data the lasso meets its conditions, by LARS and by Newton steps") {
  for (std::uint64_t seed = 0; seed < 200; ++seed) {
    CAPTURE(seed);
    const Awkward a(seed, -1);
    const double unit = seed % 2 == 0 ? 1e-30 : 1e3;
    const fw::RegressionData data(a.x, unit * a.time, {.weight = a.weight});
    const double lambda = 0.02 * unit;
    for (const PlainLinear& plain : {PlainLinear(data, fw::Lasso{.lambda = lambda}.fit(data)),
                                     PlainLinear(data, fw::ElasticNet{.lambda = lambda, .penalty = {1}}.fit(data))})
      for (Index j = 0; j < a.x.cols(); ++j)
        CHECK((plain.beta[j] == 0
                   ? std::abs(plain.correlation[j]) - lambda
                   : std::abs(plain.correlation[j] - std::copysign(lambda, plain.beta[j]))) <= 1e-6 * lambda);
  }
}
