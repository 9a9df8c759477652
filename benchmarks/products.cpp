// What the tiles of detail/products.hpp gain over Eigen's own products, in the three shapes that the solvers use.
#include <algorithm>
#include <foldwise/detail/products.hpp>

#include "workload.hpp"

namespace detail = foldwise::detail;

void add_products(const Workload& w) {
  if (w.is_clinic()) return;
  // A solver multiplies its working set, which is seldom wider than this.
  const Eigen::Index columns = std::min<Eigen::Index>(w.x.cols(), 50);
  const auto add = [&](const std::string& task, Eigen::Index rows_out, Eigen::Index columns_out, const auto& product) {
    w.add(task, [=, &w] {
      Eigen::MatrixXd out = Eigen::MatrixXd::Zero(rows_out, columns_out);
      product(w.x.leftCols(columns), out);
      return out.sum();
    });
  };
  using foldwise::MatrixView;
  add("gram_tiles", columns, columns, [](MatrixView z, Eigen::MatrixXd& out) { detail::add_gram(z, out); });
  add("gram_eigen", columns, columns,
      [](MatrixView z, Eigen::MatrixXd& out) { out.selfadjointView<Eigen::Lower>().rankUpdate(z.transpose()); });
  add("cross_tiles", columns, 2,
      [](MatrixView z, Eigen::MatrixXd& out) { detail::cross_product<2>(z, z.leftCols(2), out); });
  add("cross_eigen", columns, 2,
      [](MatrixView z, Eigen::MatrixXd& out) { out.noalias() = z.transpose() * z.leftCols(2); });
  add("dots_tiles", columns, 1,
      [](MatrixView z, Eigen::MatrixXd& out) { detail::transpose_times(z, z.col(0), out.col(0)); });
  add("dots_eigen", columns, 1,
      [](MatrixView z, Eigen::MatrixXd& out) { out.col(0).noalias() = z.transpose() * z.col(0); });
}
