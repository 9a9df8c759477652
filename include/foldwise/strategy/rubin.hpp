#pragma once

#include <algorithm>
#include <cmath>
#include <foldwise/core/coefficient_test.hpp>
#include <foldwise/core/detail/t_distribution.hpp>
#include <foldwise/core/detail/text_table.hpp>
#include <foldwise/core/estimate.hpp>
#include <foldwise/data/schema.hpp>
#include <foldwise/detail/products.hpp>
#include <foldwise/detail/score_test.hpp>
#include <ostream>
#include <string>
#include <utility>

namespace foldwise {

/// Rubin's rules for m fits of one model. The variance is T = U + (1 + 1 / m) B, from the mean covariance U within the
/// fits and the covariance B between them.
class PooledFit {
 public:
  struct Coefficient : CoefficientTest {
    double df;                   ///< Barnard and Rubin's (1999).
    double missing_information;  ///< The share of the variance that is owed to missing values.
  };

  /// `estimates` is columns x fits. `complete_df` is the residual degrees of freedom, were nothing missing.
  template <class = void>
  PooledFit(Schema schema, const Eigen::MatrixXd& estimates, Eigen::MatrixXd mean_covariance, double complete_df)
      : schema_(std::move(schema)),
        m_(static_cast<double>(estimates.cols())),
        complete_df_(std::max(1.0, complete_df)),
        estimate_(estimates.rowwise().mean()),
        within_(std::move(mean_covariance)),
        between_(estimates.rows(), estimates.rows()) {
    const Eigen::MatrixXd deviations = (estimates.colwise() - estimate_).transpose();
    detail::cross_product(deviations, deviations, between_);
    between_ *= (1 + 1 / m_) / std::max(1.0, m_ - 1);
  }

  [[nodiscard]] const Eigen::VectorXd& coefficients() const { return estimate_; }
  template <class = void>
  [[nodiscard]] Eigen::MatrixXd covariance() const {
    return within_ + between_;
  }

  /// All but the name are NaN for a column that is aliased in every fit.
  template <class = void>
  [[nodiscard]] Coefficient test(Index column, double level = 0.95) const {
    detail::require_position("a column index", column, estimate_.size());
    const std::string name = schema_.column_name(column);
    if (!(within_(column, column) > 0)) return {{name, missing, missing, missing, missing, missing}, missing, missing};
    const double total = within_(column, column) + between_(column, column);
    const double share = between_(column, column) / total;
    const double df = small_sample_df(std::max(1.0, m_ - 1) / (share * share), share);
    const double b = estimate_[column];
    const double margin = detail::t_critical_value(level, df) * std::sqrt(total);
    return {
        {name, b, std::sqrt(total), b - margin, b + margin, detail::f_test_p_value(df / (df + b * b / total), 1, df)},
        df,
        share > 0 ? share + 2 * (1 - share) / (df + 3) : 0};
  }

  /// The pooled Wald test that a term has no effect. For several columns it is D1 of Li, Raghunathan and Rubin (1991),
  /// with its degrees of freedom lowered as for one coefficient.
  template <class = void>
  [[nodiscard]] double p_value(const std::string& term) const {
    const Index position = schema_.find(term, "the pooled fit");
    const Index first = schema_.first_column(position);
    const Index width = schema_.term(position).width();
    const Eigen::MatrixXd within = within_.block(first, first, width, width);
    const ChiSquareTest wald = detail::score_test(estimate_.segment(first, width), within, within.diagonal());
    if (wald.df == 0) return 1;
    if (width == 1) return test(first).p_value;
    detail::Cholesky factor;
    Positions dependent;
    factor.factor(within, 1e-10 * within.diagonal(), &dependent);
    const auto k = static_cast<double>(wald.df);
    const double increase = factor.inverse().cwiseProduct(between_.block(first, first, width, width)).sum() / k;
    const double t = k * std::max(1.0, m_ - 1);
    const double large_sample = t > 4 ? 4 + (t - 4) * std::pow(1 + (1 - 2 / t) / increase, 2)
                                      : t * (1 + 1 / k) * std::pow(1 + 1 / increase, 2) / 2;
    const double df = small_sample_df(large_sample, increase / (1 + increase));
    return detail::f_test_p_value(df / (df + wald.statistic / (1 + increase)), k, df);
  }

  template <class = void>
  friend std::ostream& operator<<(std::ostream& out, const PooledFit& fit) {
    const auto text = [](double value) { return detail::cell_of(value, 4); };
    detail::TextTable table({"term", "coefficient", "s.e.", "lower 95%", "upper 95%", "p", "missing information"});
    for (Index j = 0; j < fit.estimate_.size(); ++j) {
      const Coefficient row = fit.test(j);
      table.add({row.name, text(row.coefficient), text(row.standard_error), text(row.lower), text(row.upper),
                 detail::cell_of(row.p_value), detail::cell_of(row.missing_information, 2)});
    }
    return out << table << "Pooled by Rubin's rules over " << detail::counted(static_cast<Index>(fit.m_), "fit")
               << ".\n";
  }

 private:
  /// Barnard and Rubin's, where this `share` of the variance is between the fits. It never exceeds the complete data's.
  [[nodiscard]] double small_sample_df(double large_sample, double share) const {
    const double observed = (complete_df_ + 1) / (complete_df_ + 3) * complete_df_ * (1 - share);
    return std::max(0.1, 1 / (1 / large_sample + 1 / observed));
  }

  Schema schema_;
  double m_, complete_df_;
  Eigen::VectorXd estimate_;
  Eigen::MatrixXd within_, between_;  ///< The second with its factor 1 + 1 / m.
};

}  // namespace foldwise
