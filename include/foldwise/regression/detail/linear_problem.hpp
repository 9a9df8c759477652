#pragma once

#include <foldwise/core/detail/moments.hpp>
#include <foldwise/data/data_set.hpp>
#include <foldwise/detail/products.hpp>
#include <foldwise/detail/standardizer.hpp>
#include <foldwise/model/detail/linear_scores.hpp>
#include <string_view>
#include <utility>

namespace foldwise::detail {

/// The second-order part of a `Loss` that is a sum over rows, each with its own curvature.
class RowwiseCurvature {
 public:
  explicit RowwiseCurvature(const Eigen::VectorXd& curvature) { set_curvature(curvature); }

  [[nodiscard]] Index root_rows() const { return root_.size(); }
  void root(MatrixView z, MatrixRef out) const { out = root_.asDiagonal() * z; }
  void curve(MatrixView z, MatrixRef out) const { out = curvature_.asDiagonal() * z; }

  void hessian(MatrixView z, MatrixRef out) const {
    out.setZero();
    for (Index first = 0; first < z.rows() && z.cols() > 0; first += gram_block_rows) {
      const Index rows = std::min(gram_block_rows, z.rows() - first);
      add_gram(root_.segment(first, rows).asDiagonal() * z.middleRows(first, rows), out);
    }
  }

 protected:
  [[nodiscard]] const Eigen::VectorXd& curvature() const { return curvature_; }

  void set_curvature(const Eigen::VectorXd& curvature) {
    curvature_ = curvature;
    root_ = curvature.cwiseSqrt();
  }

 private:
  Eigen::VectorXd curvature_, root_;
};

/// Half the weighted sum of squares, as a `Loss`.
class SquaredLoss : public RowwiseCurvature {
 public:
  SquaredLoss(Eigen::VectorXd response, const Eigen::VectorXd& weight)
      : RowwiseCurvature(weight), response_(std::move(response)) {}

  double evaluate(VectorView eta) {
    residual_ = curvature().cwiseProduct(response_ - eta);
    return residual_.dot(response_ - eta) / 2;
  }

  [[nodiscard]] const Eigen::VectorXd& residual() const { return residual_; }
  static void linearize() {}

 private:
  Eigen::VectorXd response_, residual_;
};

/// What every linear fitter starts from: columns and response with weighted mean 0 and variance 1, so that no
/// tolerance depends on their units. The intercept is then 0.
struct LinearProblem {
  Schema schema;
  bool has_offset;
  Standardizer columns;
  Eigen::VectorXd response;  ///< Less the offset. Zeros if it is constant.
  double mean = 0, scale = 1;
  bool measure_ranges =
      true;  ///< False for a fit that only serves tuning, and would otherwise not read its rows at all.

  template <class = void>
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
  template <class = void>
  [[nodiscard]] LinearScores scores(const Rows& used, Eigen::MatrixXd beta) const {
    beta.array().colwise() *= scale * take(columns.inverse_scale(), used).array();
    return {schema,
            used,
            take(columns.centre(), used),
            std::move(beta),
            has_offset,
            mean,
            measure_ranges ? columns.predictors().ranges(used) : Eigen::Matrix2Xd()};
  }
};

}  // namespace foldwise::detail
