#pragma once

#include <algorithm>
#include <foldwise/core/detail/sort.hpp>
#include <foldwise/core/types.hpp>
#include <foldwise/data/conform.hpp>
#include <foldwise/detail/large_products.hpp>
#include <foldwise/model/linear_score.hpp>

namespace foldwise::detail {

/// The linear scores along a path. They share their columns, so all are predicted by one matrix product.
struct LinearScores {
  Schema schema = Schema();
  Positions columns{};  ///< Those that are non-zero anywhere, increasing.
  Eigen::VectorXd centre{};
  Eigen::MatrixXd slopes{};  ///< columns x grid
  bool has_offset = false;
  double level = 0;
  Eigen::Matrix2Xd range{};

  [[nodiscard]] Index size() const { return slopes.cols(); }

  [[nodiscard]] LinearScore at(Index k) const {
    require_position("the position on the path", k, size());
    LinearScore score = LinearScore::sparse(schema, columns, centre, slopes.col(k), has_offset, range);
    score.level = level;
    return score;
  }

  /// rows x grid
  template <class = void>
  [[nodiscard]] Eigen::MatrixXd predict(const Predictors& given) const {
    const Predictors x = conform(given, schema);
    const Eigen::VectorXd start = LinearScore::offset_of(x, has_offset).array() + level;
    Eigen::MatrixXd scores = large_matrix(x.rows(), size());
    for (Index k = 0; k < size(); ++k) scores.col(k) = start;
    // Columns go in the order in which they enter the path, so that a block of them can skip the points before that.
    Eigen::VectorXd enters = Eigen::VectorXd::Constant(centre.size(), static_cast<double>(size() - 1));
    for (Index point = size() - 2; point >= 0; --point)
      for (Index k = 0; k < enters.size(); ++k)
        enters[k] = slopes(k, point) == 0 ? enters[k] : static_cast<double>(point);
    const Eigen::VectorXi order = stable_order(enters);
    Eigen::MatrixXd block = large_matrix(x.rows(), std::min<Index>(centre.size(), 48));
    Eigen::MatrixXd its_slopes(block.cols(), size());
    for (Index first = 0; first < centre.size(); first += block.cols()) {
      const Index count = std::min(block.cols(), centre.size() - first);
      for (Index b = 0; b < count; ++b) {
        const int k = order[first + b];
        x.require_complete(detail::at(columns, k), "predict");
        x.copy_column(detail::at(columns, k), block.col(b).data());
        block.col(b).array() -= centre[k];
        for (Index point = 0; point < size(); ++point) its_slopes(b, point) = slopes(k, point);
      }
      const Index points = size() - static_cast<Index>(enters[order[first]]);
      add_product(block.leftCols(count), its_slopes.topRightCorner(count, points), scores.rightCols(points));
    }
    return scores;
  }
};

}  // namespace foldwise::detail
