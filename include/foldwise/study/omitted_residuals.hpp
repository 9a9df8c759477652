#pragma once

#include <cmath>
#include <concepts>
#include <cstddef>
#include <foldwise/regression/least_squares.hpp>
#include <foldwise/survival/residuals.hpp>
#include <foldwise/validate/loess.hpp>
#include <foldwise/validate/validation.hpp>
#include <vector>

namespace foldwise {

/// Check (a): each row's residual, averaged over the training folds that it was in, against the covariate. The residual
/// is the martingale one, or the response less its prediction.
struct ResidualCheck {
  Rows rows{};  ///< Those that have the covariate and were ever trained on.
  Eigen::VectorXd residual{};
  Eigen::VectorXd grid{}, smooth{};  ///< The loess smooth, at 50 points over a numeric covariate's range.
  Estimate trend_p = missing;        ///< The F test of a line, or of the categories' means.
  Estimate shape_p = missing;        ///< The F test of a cubic in a numeric covariate's ranks, which also finds a U.
};

namespace detail {

/// NaN for a row that no fold trained on.
template <class Data, class M>
[[nodiscard]] Eigen::VectorXd mean_training_residuals(const Validation<Data, M>& cv) {
  Eigen::VectorXd sum = Eigen::VectorXd::Zero(cv.data().rows());
  Eigen::VectorXd count = sum;
  for (std::size_t s = 0; s < cv.splits().size(); ++s) {
    const Rows rows = cv.splits()[s].training_rows(sum.size());
    const Data train = cv.data().subset(rows);
    Eigen::VectorXd its;
    if constexpr (std::same_as<Data, SurvivalData>) {
      its = residuals(cv.model(s), train);
    } else {
      its = train.outcome().response() - checked_scores(cv.model(s), train.predictors());
    }
    for (Index k = 0; const Index row : rows) {
      sum[row] += its[k++];
      ++count[row];
    }
  }
  return sum.cwiseQuotient(count);
}

/// `covariate` is one term, which `known` rows have.
template <class Data, class M>
[[nodiscard]] ResidualCheck check_residuals(const Validation<Data, M>& cv, const Predictors& covariate,
                                            const Rows& known, double span) {
  const Eigen::VectorXd all = mean_training_residuals(cv);
  ResidualCheck result{known};
  std::erase_if(result.rows, [&](Index row) { return std::isnan(all[row]); });
  result.residual = take(all, result.rows);
  const Eigen::MatrixXd x = covariate.subset(result.rows).matrix();
  const Eigen::VectorXd weight = take(cv.data().weight(), result.rows);
  const auto f_test = [&](const Eigen::MatrixXd& columns) {
    return or_undefined([&] { return LeastSquares::fit({columns, result.residual, {.weight = weight}}).p_value(); });
  };
  result.trend_p = f_test(x);
  result.shape_p = Estimate::undefined("the covariate is categorical");
  if (covariate.schema().term(0).categorical()) return result;

  const std::vector<double> sorted = sorted_values(x.col(0));
  Eigen::MatrixXd cubic(x.rows(), 3);
  for (Index i = 0; i < x.rows(); ++i) {
    const auto [first, end] = std::equal_range(sorted.begin(), sorted.end(), x(i, 0));
    const double u =
        static_cast<double>((first - sorted.begin()) + (end - sorted.begin())) / static_cast<double>(x.rows()) - 1;
    cubic.row(i) << u, u * u, u * u * u;
  }
  result.shape_p = f_test(cubic);
  result.grid = Eigen::VectorXd::LinSpaced(50, sorted.front(), sorted.back());
  result.smooth = loess(x.col(0), result.residual, result.grid, span, weight);
  return result;
}

}  // namespace detail

}  // namespace foldwise
