#pragma once

#include <cmath>
#include <foldwise/core/error.hpp>
#include <foldwise/core/types.hpp>
#include <foldwise/data/data_set.hpp>
#include <foldwise/data/predictors.hpp>
#include <memory>
#include <string_view>
#include <tuple>
#include <utility>

namespace foldwise {

/// A continuous response, validated once. Copies share one immutable body.
class RegressionOutcome {
 public:
  using Vectors = std::tuple<VectorView>;
  static constexpr std::string_view name = "regression";

  /// Case weights are positive; 1 if empty.
  explicit RegressionOutcome(VectorView response, Eigen::VectorXd weight = {})
      : body_(
            std::make_shared<const Body>(Body{response, detail::checked_weights(std::move(weight), response.size())})) {
    if (response.lpNorm<1>() <= largest_value) return;
    for (Index i = 0; i < size(); ++i)
      if (!(std::abs(response[i]) <= largest_value))
        detail::refuse_value(detail::concat("the response in row ", i + 1), response[i],
                             "be finite and at most 1e100 in size");
  }

  [[nodiscard]] static RegressionOutcome from_vectors(VectorView response, const DataOptions& options) {
    return RegressionOutcome(response, options.weight);
  }

  [[nodiscard]] Index size() const { return response().size(); }
  [[nodiscard]] const Eigen::VectorXd& response() const { return body_->response; }
  [[nodiscard]] const Eigen::VectorXd& weight() const { return body_->weight; }
  [[nodiscard]] Eigen::MatrixXd values() const { return response(); }

  /// Rows may repeat and come in any order.
  [[nodiscard]] RegressionOutcome subset(const Rows& rows) const {
    detail::require_rows(rows, size());
    return RegressionOutcome(detail::take(response(), rows), detail::take(weight(), rows));
  }

  template <class = void>
  bool operator==(const RegressionOutcome& other) const {
    return size() == other.size() && response() == other.response() && weight() == other.weight();
  }

 private:
  struct Body {
    Eigen::VectorXd response, weight;
  };

  std::shared_ptr<const Body> body_;
};

/// Predictors with a continuous outcome: `RegressionData{x, response, options}`.
using RegressionData = DataSet<RegressionOutcome>;

}  // namespace foldwise
