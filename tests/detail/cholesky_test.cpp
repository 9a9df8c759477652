#include "support/simulate.hpp"

TEST_CASE("the factor solves its system through appends and removals") {
  fw::Random random(2);
  const MatrixXd root = MatrixXd::NullaryExpr(80, 50, [&] { return random.normal(); });
  const MatrixXd a = root.transpose() * root;
  fw::Rows members = fw::detail::sequence(20);
  fw::detail::Cholesky factor;
  factor.factor(a.topLeftCorner(20, 20), VectorXd::Zero(20));
  for (Index next = 20; next < 50; ++next) {
    factor.append(fw::detail::take(a.col(next), members), a(next, next), 0);
    members.push_back(next);
    if (next % 3 == 0) {
      const Index leaving = random.below(factor.size());
      factor.remove(leaving);
      members.erase(members.begin() + leaving);
    }
    const MatrixXd part = a(members, members);
    CHECK(gap(part * factor.inverse(), MatrixXd::Identity(part.rows(), part.rows())) < 1e-12);
  }
}
