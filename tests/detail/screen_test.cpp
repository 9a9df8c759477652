#include "support/simulate.hpp"

TEST_CASE("the screen never clears a column whose true gradient is over the bound") {
  for (const Index rows : {40, 2500}) {
    const auto data = simulate({.rows = rows, .columns = 400});
    fw::detail::Standardizer columns(data.predictors(), data.weight());
    fw::detail::Screen<> screen(columns);
    const MatrixXd z = columns.load(fw::detail::sequence(400));
    fw::Random random(4);
    VectorXd residual = VectorXd::Zero(rows);
    VectorXd estimate;
    for (int step = 0; step < 60; ++step) {
      const double drift = step % 20 == 0 ? 1 : 0.003;
      for (double& value : residual) value += drift * random.normal();
      const VectorXd truth = (z.transpose() * residual).cwiseAbs();
      const double bound = truth.maxCoeff() * (1 - 1e-12);  // closer than floats can tell
      const double error = screen.estimate(residual, VectorXd::Ones(400), bound, estimate);
      CHECK(((estimate.array().abs() + error > bound) || (truth.array() <= bound)).all());
      CHECK(error < 1e-2 * bound);
    }
  }
}
