#pragma once

#include <cmath>
#include <concepts>
#include <foldwise/core/detail/text_table.hpp>
#include <foldwise/core/types.hpp>
#include <foldwise/model/detail/linear_scores.hpp>
#include <foldwise/model/penalized.hpp>
#include <foldwise/survival/hazards_model.hpp>
#include <ostream>
#include <string>
#include <utility>
#include <vector>

namespace foldwise {
namespace detail {

/// Proportional-hazards models along a grid.
template <class = void>
class HazardsPath {
 public:
  struct Parts {
    LinearScores scores;
    Ties ties;
    Eigen::VectorXd grid;
    BaselineHazard baseline;
    Eigen::MatrixXd log_hazards;         ///< event times x grid
    std::vector<FitReport> unpenalized;  ///< At each point, on the columns that the penalty leaves free.
  };

  explicit HazardsPath(Parts parts) : parts_(std::move(parts)) {}

  [[nodiscard]] Index size() const { return grid().size(); }
  [[nodiscard]] const Eigen::VectorXd& grid() const { return parts_.grid; }
  [[nodiscard]] FitStatus status(Index k) const { return detail::at(parts_.unpenalized, k).status; }

  [[nodiscard]] HazardsModel at(Index k, FitStatus status) const {
    FitReport report = detail::at(parts_.unpenalized, k);
    report.status = status;
    BaselineHazard baseline = parts_.baseline;
    baseline.log_hazard = parts_.log_hazards.col(k);
    return {parts_.scores.at(k), std::move(baseline), parts_.ties, std::move(report)};
  }

  /// The scores at every penalty, rows x grid.
  [[nodiscard]] Eigen::MatrixXd predict(const Predictors& x) const { return parts_.scores.predict(x); }

 private:
  Parts parts_;
};

}  // namespace detail

/// What a penalized Cox strategy fits at one penalty.
using PenalizedCoxModel = PenalizedModel<HazardsModel>;
/// What it fits along a grid of penalties.
using PenalizedCoxPath = PenalizedPath<detail::HazardsPath<>>;

/// The part of printing a `PenalizedModel` that depends on the outcome.
inline void print_penalized(std::ostream& out, const HazardsModel& model, double lambda, double kkt_residual) {
  const Eigen::VectorXd beta = model.coefficients();
  detail::TextTable table({"term", "coefficient", "hazard ratio"});
  Index used = 0;
  for (Index j = 0; j < beta.size(); ++j) {
    if (beta[j] == 0) continue;
    table.add({model.schema().column_name(j), detail::significant(beta[j]), detail::significant(std::exp(beta[j]))});
    ++used;
  }
  out << table
      << detail::concat(used, " of ", detail::counted(beta.size(), "column"), " at lambda ",
                        detail::significant(lambda), "; KKT residual ", detail::significant(kkt_residual, 2),
                        " of lambda.\n");
}

template <std::same_as<detail::HazardsPath<>> Path>
std::ostream& operator<<(std::ostream& out, const PenalizedPath<Path>& path) {
  detail::TextTable table({"position", "lambda", "non-zero", "KKT residual"}, 0);
  for (Index k = 0; k < path.size(); ++k)
    table.add({detail::concat(k), detail::significant(path.lambdas()[k]),
               detail::concat((path.at(k).coefficients().array() != 0).count()),
               detail::significant(path.kkt_residuals()[k], 2)},
              path.status(k) == FitStatus::converged ? "" : std::string(describe(path.status(k))));
  return out << table;
}

}  // namespace foldwise
