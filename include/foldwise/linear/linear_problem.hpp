#pragma once

#include <foldwise/core/data_set.hpp>
#include <foldwise/core/moments.hpp>
#include <foldwise/model/linear_scores.hpp>
#include <foldwise/solver/products.hpp>
#include <foldwise/solver/standardizer.hpp>
#include <string_view>
#include <utility>

namespace foldwise::detail {

/// Half the weighted sum of squares, as a `Loss`.
class SquaredLoss {
 public:
  SquaredLoss(Eigen::VectorXd response, const Eigen::VectorXd& weight)
      : response_(std::move(response)), weight_(weight), root_weight_(weight.cwiseSqrt()) {}

  double evaluate(VectorView eta) {
    residual_ = weight_.cwiseProduct(response_ - eta);
    return residual_.dot(response_ - eta) / 2;
  }

  [[nodiscard]] const Eigen::VectorXd& residual() const { return residual_; }
  [[nodiscard]] Index root_rows() const { return response_.size(); }
  static void linearize() {}
  void root(MatrixView z, MatrixRef out) const { out = root_weight_.asDiagonal() * z; }

  void curve(MatrixView z, MatrixRef out) const { out = weight_.asDiagonal() * z; }

  void hessian(MatrixView z, MatrixRef out) const {
    out.setZero();
    for (Index first = 0; first < z.rows() && z.cols() > 0; first += gram_block_rows) {
      const Index rows = std::min(gram_block_rows, z.rows() - first);
      add_gram(root_weight_.segment(first, rows).asDiagonal() * z.middleRows(first, rows), out);
    }
  }

 private:
  Eigen::VectorXd response_, weight_, root_weight_, residual_;
};

/// What every linear fitter starts from: columns and response with weighted mean 0 and variance 1, so that no
/// tolerance depends on their units. The intercept is then 0.
struct LinearProblem {
  Schema schema;
  bool has_offset;
  Standardizer columns;
  Eigen::VectorXd response;  ///< Less the offset. Zeros if it is constant.
  double mean = 0, scale = 1;

  LinearProblem(const RegressionData& data, std::string_view fitter)
      : schema(data.schema()),
        has_offset(data.predictors().has_offset()),
        columns(data.predictors(), data.weight()),
        response(data.outcome().response() - LinearScore::offset_of(data.predictors(), has_offset)) {
    data.predictors().require_complete(fitter);
    if (data.rows() == 0) throw Error("there are no training rows");
    const Moments moments(response, columns.share());
    mean = moments.mean;
    scale = moments.scale > 0 ? moments.scale : 1;
    response.array() = (response.array() - mean) * (moments.scale > 0 ? 1 / scale : 0);
  }

  /// From standardized coefficients, `used` x grid, of columns that have been measured.
  [[nodiscard]] LinearScores scores(const Rows& used, Eigen::MatrixXd beta) const {
    beta.array().colwise() *= scale * take(columns.inverse_scale(), used).array();
    return {schema, used, take(columns.centre(), used), std::move(beta), has_offset, mean};
  }
};

}  // namespace foldwise::detail
