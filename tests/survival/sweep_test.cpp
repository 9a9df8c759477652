#include "support/plain_cox.hpp"
#include "support/simulate.hpp"

TEST_CASE("the likelihood and its derivatives match the definition, with ties, strata, weights and huge scores") {
  for (int seed = 0; seed < 48; ++seed) {
    CAPTURE(seed);
    const auto data = simulate({.rows = seed == 0 ? 600 : 30,
                                .columns = 7,
                                .days = seed % 3 * 4,
                                .strata = seed % 4,
                                .weights = seed % 5 > 1,
                                .seed = static_cast<std::uint64_t>(seed)});
    const fw::Ties ties = seed % 2 == 0 ? fw::Ties::efron : fw::Ties::breslow;
    fw::detail::CoxLoss loss(data, ties);
    const fw::Rows& order = loss.sweep().sets.order;
    const MatrixXd x = data.predictors().matrix().array() - 25;
    const VectorXd eta = (seed % 7 == 6 ? 400 : 0.5) * x.col(0);
    const PlainCox plain(data.outcome(), eta, ties);
    CHECK(-loss.evaluate(eta(order)) == near(plain.log_likelihood, 1e-11));
    CHECK(gap(loss.residual(), plain.by_score(order)) < 1e-11);

    MatrixXd numeric(7, 7);
    for (Index j = 0; j < 7; ++j)
      numeric.col(j) = x.transpose() *
                       (PlainCox(data.outcome(), eta - 1e-5 * x.col(j), ties).by_score -
                        PlainCox(data.outcome(), eta + 1e-5 * x.col(j), ties).by_score) /
                       2e-5;
    const MatrixXd z = x(order, Eigen::indexing::all);
    MatrixXd root(loss.root_rows(), 7);
    MatrixXd hessian(7, 7);
    loss.linearize();
    loss.root(z, root);
    loss.hessian(z, hessian);
    fw::detail::mirror(hessian);
    CHECK(gap(root.transpose() * root, numeric) < 1e-7 * (1 + numeric.norm()));
    MatrixXd curved(z.rows(), 7);
    loss.curve(z, curved);
    CHECK(gap(z.transpose() * curved, numeric) < 1e-7 * (1 + numeric.norm()));
    CHECK(gap(hessian, numeric) < 1e-7 * (1 + numeric.norm()));
  }
}
