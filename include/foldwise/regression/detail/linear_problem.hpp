#pragma once

#include <foldwise/core/detail/moments.hpp>
#include <foldwise/detail/products.hpp>
#include <foldwise/detail/rowwise_loss.hpp>
#include <foldwise/detail/standardizer.hpp>
#include <foldwise/model/detail/linear_scores.hpp>
#include <foldwise/regression/outcome.hpp>
#include <string_view>
#include <utility>

namespace foldwise::detail {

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
    if (data.rows() == 0) throw Error({"no_rows"}, "there are no training rows");
    const Moments moments(response, columns.share());
    mean = moments.mean;
    scale = moments.scale > 0 ? moments.scale : 1;
    response.array() = (response.array() - mean) * (moments.scale > 0 ? 1 / scale : 0);
  }

  /// From standardized coefficients, `used` x grid, of columns that have been measured.
  template <class = void>
  [[nodiscard]] LinearScores scores(const Positions& used, Eigen::MatrixXd beta) const {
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
