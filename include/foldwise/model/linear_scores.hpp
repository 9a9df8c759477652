#pragma once

#include <algorithm>
#include <foldwise/core/conform.hpp>
#include <foldwise/core/types.hpp>
#include <foldwise/model/linear_score.hpp>

namespace foldwise::detail {

/// The linear scores along a path. They share their columns, so all are predicted by one matrix product.
struct LinearScores {
  Schema schema = Schema();
  Rows columns{};  ///< Those that are non-zero anywhere, increasing.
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
  [[nodiscard]] Eigen::MatrixXd predict(const Predictors& given) const {
    const Predictors x = conform(given, schema);
    Eigen::MatrixXd scores = (LinearScore::offset_of(x, has_offset).array() + level).replicate(1, size());
    Eigen::MatrixXd block(x.rows(), std::min<Index>(centre.size(), 64));
    for (Index first = 0; first < centre.size(); first += block.cols()) {
      const Index count = std::min(block.cols(), centre.size() - first);
      for (Index k = 0; k < count; ++k) {
        const Index column = detail::at(columns, first + k);
        x.require_complete(column, "predict");
        x.copy_column(column, block.col(k).data());
        block.col(k).array() -= centre[first + k];
      }
      scores.noalias() += block.leftCols(count) * slopes.middleRows(first, count);
    }
    return scores;
  }
};

}  // namespace foldwise::detail
