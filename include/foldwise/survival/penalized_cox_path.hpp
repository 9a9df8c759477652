#pragma once

#include <algorithm>
#include <foldwise/core/conform.hpp>
#include <foldwise/core/text_table.hpp>
#include <foldwise/core/types.hpp>
#include <foldwise/solver/penalty.hpp>
#include <foldwise/solver/products.hpp>
#include <foldwise/survival/hazards_model.hpp>
#include <ostream>
#include <utility>

namespace foldwise {

/// The solution at one penalty. It has no standard errors: shrinkage and selection would make them misleading.
class PenalizedCoxModel : public HazardsModel {
 public:
  PenalizedCoxModel(HazardsModel model, double lambda, double kkt_residual)
      : HazardsModel(std::move(model)), lambda_(lambda), kkt_residual_(kkt_residual) {}

  [[nodiscard]] double lambda() const { return lambda_; }

  /// The largest miss of the optimality conditions, over all predictors, as a share of lambda.
  [[nodiscard]] double kkt_residual() const { return kkt_residual_; }

  friend std::ostream& operator<<(std::ostream& out, const PenalizedCoxModel& model) {
    const Eigen::VectorXd beta = model.coefficients();
    detail::TextTable table({"term", "coefficient", "hazard ratio"});
    for (Index j = 0; j < beta.size(); ++j)
      if (beta[j] != 0)
        table.add(
            {model.schema().column_name(j), detail::significant(beta[j]), detail::significant(std::exp(beta[j]))});
    out << table
        << detail::concat((beta.array() != 0).count(), " of ", detail::counted(beta.size(), "column"), " at lambda ",
                          detail::significant(model.lambda_), "; KKT residual ",
                          detail::significant(model.kkt_residual_, 2), " of lambda.\n");
    model.print_trouble(out);
    return out;
  }

 private:
  double lambda_, kkt_residual_;
};

/// The solutions along a decreasing grid of penalties.
class PenalizedCoxPath {
 public:
  struct Parts {
    Schema schema;
    bool has_offset;
    Ties ties;
    Eigen::VectorXd lambdas, kkt_residuals;
    Rows columns;  ///< Those that are non-zero anywhere.
    Eigen::VectorXd centre;
    Eigen::MatrixXd slopes;  ///< columns x grid
    BaselineHazard baseline;
    Eigen::MatrixXd log_hazards;  ///< event times x grid
    FitReport unpenalized;        ///< On the terms with weight 0.
  };

  explicit PenalizedCoxPath(Parts parts) : parts_(std::move(parts)) {}

  [[nodiscard]] Index size() const { return lambdas().size(); }
  [[nodiscard]] const Eigen::VectorXd& lambdas() const { return parts_.lambdas; }
  [[nodiscard]] const Eigen::VectorXd& kkt_residuals() const { return parts_.kkt_residuals; }

  [[nodiscard]] FitStatus status(Index k) const {
    detail::require_position("the position on the path", k, size());
    const FitStatus unpenalized = parts_.unpenalized.status;
    return kkt_residuals()[k] <= kkt_bound || !usable(unpenalized) ? unpenalized : FitStatus::not_converged;
  }

  [[nodiscard]] PenalizedCoxModel at(Index k) const {
    FitReport report = parts_.unpenalized;
    report.status = status(k);
    BaselineHazard baseline = parts_.baseline;
    baseline.log_hazard = parts_.log_hazards.col(k);
    return {{LinearScore::sparse(parts_.schema, parts_.columns, parts_.centre, parts_.slopes.col(k), parts_.has_offset),
             std::move(baseline), parts_.ties, std::move(report)},
            lambdas()[k],
            kkt_residuals()[k]};
  }

  /// The scores at every penalty, rows x grid.
  [[nodiscard]] Eigen::MatrixXd predict(const Predictors& given) const {
    const Predictors x = conform(given, parts_.schema);
    Eigen::MatrixXd scores = LinearScore::offset_of(x, parts_.has_offset).replicate(1, size());
    const Index used = parts_.centre.size();
    Eigen::MatrixXd block(x.rows(), std::min<Index>(used, 64));
    for (Index first = 0; first < used; first += block.cols()) {
      const Index count = std::min(block.cols(), used - first);
      for (Index k = 0; k < count; ++k) {
        const Index column = detail::at(parts_.columns, first + k);
        x.require_complete(column, "predict");
        x.copy_column(column, block.col(k).data());
        block.col(k).array() -= parts_.centre[first + k];
      }
      detail::add_product(block.leftCols(count), parts_.slopes.middleRows(first, count), scores);
    }
    return scores;
  }

  friend std::ostream& operator<<(std::ostream& out, const PenalizedCoxPath& path) {
    detail::TextTable table({"position", "lambda", "non-zero", "KKT residual"}, 0);
    for (Index k = 0; k < path.size(); ++k)
      table.add({detail::concat(k), detail::significant(path.lambdas()[k]),
                 detail::concat((path.parts_.slopes.col(k).array() != 0).count()),
                 detail::significant(path.kkt_residuals()[k], 2)},
                path.status(k) == FitStatus::converged ? "" : std::string(describe(path.status(k))));
    return out << table;
  }

 private:
  Parts parts_;
};

}  // namespace foldwise
