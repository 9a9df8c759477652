#include "support/regression.hpp"

TEST_CASE("squared-error metrics by hand") {
  // As rows 1, 2, 2, 5 (mean 2.5, TSS 9) against 2, 2, 2, 3: PRESS 5, Sxx 3/4, Sxy 5/2.
  const fw::RegressionOutcome y(VectorXd{{1, 2, 5}}, VectorXd{{1, 2, 1}});
  const VectorXd predicted{{2, 2, 3}};
  CHECK(fw::MeanSquaredError{}(y, predicted).value() == 1.25);
  CHECK(fw::RSquared{}(y, predicted).value() == near(4.0 / 9, 1e-15));
  CHECK(fw::SquaredCorrelation{}(y, predicted).value() == near(6.25 / (0.75 * 9), 1e-14));
  CHECK_FALSE(fw::SquaredCorrelation{}(y, VectorXd::Constant(3, 0.1)).has_value());
  CHECK_FALSE(fw::RSquared{}(y.subset({1}), VectorXd::Ones(1)).has_value());
  CHECK_REFUSES(fw::MeanSquaredError{}(y, VectorXd{{1, fw::missing, 1}}), "row 2 is nan");
}

TEST_CASE("under leave-one-out the null model has a negative R2, and a squared correlation of 1") {
  const auto cv =
      fw::cross_validate(simulate_response({.rows = 20, .columns = 0}), fw::LeastSquares{}, fw::LeaveOneOut{});
  CHECK(cv.pooled(fw::RSquared{}).value() == near(1 - std::pow(20.0 / 19, 2), 1e-12));
  CHECK(cv.pooled(fw::SquaredCorrelation{}).value() == near(1, 1e-12));
}
