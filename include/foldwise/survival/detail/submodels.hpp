#pragma once

#include <foldwise/detail/large_products.hpp>
#include <foldwise/detail/newton.hpp>
#include <foldwise/survival/detail/cox_problem.hpp>
#include <string_view>
#include <utility>

namespace foldwise::detail {

/// Cox fits to many sets of columns on one training set, for the strategies that search among models.
template <class = void>
class Submodels {
 public:
  /// Minus the log likelihood, and the standardized coefficients.
  struct Fit {
    double loss = infinity;
    Eigen::VectorXd beta{};
    Positions aliased{};
    Positions infinite{};

    [[nodiscard]] bool finite() const { return infinite.empty(); }
    [[nodiscard]] Index df() const { return beta.size() - std::ssize(aliased); }
  };

  /// Throws unless the model with every column is estimable, since a search starts there.
  Submodels(const SurvivalData& train, Ties ties, std::string_view fitter)
      : problem_(train, ties, fitter), schema_(train.schema()) {
    const Rows all = sequence(train.columns());
    require_fewer_than_rows(problem_.columns, all);
    z_ = problem_.columns.load(all);
    null_loss_ = problem_.loss.evaluate(Eigen::VectorXd::Zero(z_.rows()));
    full_ = fit(z_);
    if (full_.df() > train.outcome().event_count())
      throw Error({"not_estimable"},
                  concat("not estimable: ", fitter, " starts from all ", full_.df(), " coefficients, with only ",
                         counted(train.outcome().event_count(), "event")));
  }

  [[nodiscard]] const Fit& full() const { return full_; }

  /// The rows of the training set, in the order of every column here.
  [[nodiscard]] const Rows& order() const { return problem_.loss.sweep().sets.order; }

  /// A term's standardized columns.
  [[nodiscard]] auto term(Index term) const {
    return z_.middleCols(schema_.first_column(term), schema_.term(term).width());
  }

  [[nodiscard]] Fit fit(MatrixView z) { return fit(z, Eigen::VectorXd::Zero(z.cols())); }

  /// `start` only saves time. The loss is exact if it is under `to_beat`.
  [[nodiscard]] Fit fit(MatrixView z, VectorView start, double to_beat = infinity) {
    NewtonResult result = Newton(problem_.loss, z, problem_.columns.total_weight()).search(start, null_loss_, to_beat);
    return {result.value, std::move(result.beta), std::move(result.aliased), std::move(result.infinite)};
  }

  /// The fit to `z` without `count` columns from `first` on, given the fit `with` them.
  [[nodiscard]] Fit fit_without(MatrixView z, const Fit& with, Index first, Index count, double to_beat = infinity) {
    const Index after = z.cols() - first - count;
    Eigen::MatrixXd rest(z.rows(), first + after);
    rest << z.leftCols(first), z.rightCols(after);
    Eigen::VectorXd start = Eigen::VectorXd::Zero(rest.cols());
    if (with.finite()) start << with.beta.head(first), with.beta.tail(after);
    return fit(rest, start, to_beat);
  }

  /// For each column of `z`, a lower bound on how far the loss rises without it; 0 where none is known.
  /// Along a move d, the loss's third derivative is at most range(z d) times its second. With t^2 = d'Hd, that range is
  /// at most k t, where k is twice the longest row of z in the norm of inverse(H). So the loss rises by at least
  /// (exp(-k t) + k t - 1) / k^2, and t is at least the column's Wald statistic.
  [[nodiscard]] Eigen::VectorXd least_rises(MatrixView z, const Fit& with) {
    Eigen::VectorXd rises = Eigen::VectorXd::Zero(z.cols());
    if (z.cols() == 0 || !with.finite() || !with.aliased.empty()) return rises;
    Eigen::VectorXd eta(z.rows());
    times(z, with.beta, eta);
    static_cast<void>(problem_.loss.evaluate(eta));
    problem_.loss.linearize();
    Eigen::MatrixXd hessian(z.cols(), z.cols());
    problem_.loss.hessian(z, hessian);
    Cholesky factor;
    Positions dependent;
    factor.factor(hessian, 1e-6 * hessian.diagonal(), &dependent);
    if (!dependent.empty()) return rises;
    Eigen::MatrixXd root = Eigen::MatrixXd::Identity(z.cols(), z.cols());  // root root' = inverse(H)
    for (Index j = 0; j < z.cols(); ++j) factor.solve_upper(root.col(j));
    Eigen::MatrixXd whitened = Eigen::MatrixXd::Zero(z.rows(), z.cols());
    add_product(z, root, whitened);
    const double k = 2 * std::sqrt(whitened.cwiseAbs2().rowwise().sum().maxCoeff());
    for (Index j = 0; j < z.cols(); ++j) {
      const double reach = k * std::abs(with.beta[j]) / root.row(j).norm();
      rises[j] = std::max(0.0, (std::expm1(-reach) + reach) / (k * k) - 1e-6);  // less what rounding could add
    }
    return rises;
  }

  /// The standardized columns of these terms, side by side.
  [[nodiscard]] Eigen::MatrixXd columns_of(const Positions& terms) const {
    Index width = 0;
    for (const Index t : terms) width += schema_.term(t).width();
    Eigen::MatrixXd z(z_.rows(), width);
    Index next = 0;
    for (const Index t : terms) z.middleCols(std::exchange(next, next + term(t).cols()), term(t).cols()) = term(t);
    return z;
  }

 private:
  CoxProblem problem_;
  Schema schema_;
  Eigen::MatrixXd z_;
  double null_loss_ = 0;
  Fit full_;
};

}  // namespace foldwise::detail
