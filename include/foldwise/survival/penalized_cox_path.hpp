#pragma once

#include <cmath>
#include <foldwise/core/detail/text_table.hpp>
#include <foldwise/core/penalty.hpp>
#include <foldwise/core/types.hpp>
#include <foldwise/model/detail/linear_scores.hpp>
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
    detail::LinearScores scores;
    Ties ties;
    Eigen::VectorXd lambdas, kkt_residuals;
    BaselineHazard baseline;
    Eigen::MatrixXd log_hazards;         ///< event times x grid
    std::vector<FitReport> unpenalized;  ///< At each point, on the columns that the penalty leaves free.
  };

  explicit PenalizedCoxPath(Parts parts) : parts_(std::move(parts)) {}

  [[nodiscard]] Index size() const { return lambdas().size(); }
  [[nodiscard]] const Eigen::VectorXd& lambdas() const { return parts_.lambdas; }
  [[nodiscard]] const Eigen::VectorXd& kkt_residuals() const { return parts_.kkt_residuals; }

  [[nodiscard]] FitStatus status(Index k) const {
    detail::require_position("the position on the path", k, size());
    const FitStatus unpenalized = detail::at(parts_.unpenalized, k).status;
    const FitStatus solver = status_for_kkt(kkt_residuals()[k]);
    return usable(solver) || !usable(unpenalized) ? unpenalized : solver;
  }

  [[nodiscard]] PenalizedCoxModel at(Index k) const {
    const FitStatus outcome = status(k);
    FitReport report = detail::at(parts_.unpenalized, k);
    report.status = outcome;
    BaselineHazard baseline = parts_.baseline;
    baseline.log_hazard = parts_.log_hazards.col(k);
    return {
        {parts_.scores.at(k), std::move(baseline), parts_.ties, std::move(report)}, lambdas()[k], kkt_residuals()[k]};
  }

  /// The scores at every penalty, rows x grid.
  [[nodiscard]] Eigen::MatrixXd predict(const Predictors& x) const { return parts_.scores.predict(x); }

  friend std::ostream& operator<<(std::ostream& out, const PenalizedCoxPath& path) {
    detail::TextTable table({"position", "lambda", "non-zero", "KKT residual"}, 0);
    for (Index k = 0; k < path.size(); ++k)
      table.add({detail::concat(k), detail::significant(path.lambdas()[k]),
                 detail::concat((path.parts_.scores.slopes.col(k).array() != 0).count()),
                 detail::significant(path.kkt_residuals()[k], 2)},
                path.status(k) == FitStatus::converged ? "" : std::string(describe(path.status(k))));
    return out << table;
  }

 private:
  Parts parts_;
};

}  // namespace foldwise
