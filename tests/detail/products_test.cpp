#include "support/checks.hpp"

TEST_CASE("the tiled products equal Eigen's, at every remainder of rows and columns") {
  fw::Random random(1);
  const auto drawn = [&](Index rows, Index columns) {
    return MatrixXd(MatrixXd::NullaryExpr(rows, columns, [&] { return random.normal(); }));
  };
  for (const Index rows : {1, 2, 3, 7, 8, 9, 15, 16, 17, 31, 33, 511, 513, 1030}) {
    for (Index columns = 1; columns <= 12; ++columns) {
      CAPTURE(rows);
      CAPTURE(columns);
      const MatrixXd around = drawn(rows + 3, columns);
      const auto a = around.middleRows(1, rows);
      const MatrixXd b = drawn(rows, 13 - columns);
      MatrixXd cross(columns, b.cols());
      fw::detail::cross_product(a, b, cross);
      CHECK(gap(cross, a.transpose() * b) < 1e-11);

      MatrixXd gram = MatrixXd::Zero(columns, columns);
      fw::detail::add_gram(a, gram);
      CHECK(gap(gram, MatrixXd(a.transpose() * a).triangularView<Eigen::Lower>()) < 1e-11);

      VectorXd dots(columns);
      fw::detail::transpose_times(a, b.col(0), dots);
      CHECK(gap(dots, a.transpose() * b.col(0)) < 1e-11);

      const VectorXd sparse = drawn(columns, 1).cwiseMax(0);
      VectorXd combined(rows);
      fw::detail::times(a, sparse, combined);
      CHECK(gap(combined, a * sparse) < 1e-12);
    }
  }
}
