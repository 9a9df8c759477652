#pragma once

#include <concepts>
#include <cstddef>
#include <foldwise/core/detail/t_distribution.hpp>
#include <foldwise/detail/loss.hpp>
#include <foldwise/detail/score_test.hpp>
#include <foldwise/preprocess/keep_terms.hpp>
#include <foldwise/regression/detail/linear_problem.hpp>
#include <foldwise/survival/detail/cox_problem.hpp>
#include <optional>
#include <string>
#include <utility>
#include <vector>

namespace foldwise {

namespace detail {

/// The score test of each term alone, at the null model.
template <Loss L>
[[nodiscard]] std::vector<ChiSquareTest> test_each_term(L& loss, Standardizer& columns, const Schema& schema) {
  loss.evaluate(Eigen::VectorXd::Zero(columns.rows()));
  loss.linearize();
  std::vector<ChiSquareTest> tests;
  tests.reserve(schema.terms().size());
  Eigen::MatrixXd z;
  Eigen::MatrixXd information;
  Eigen::VectorXd score;
  for (Index t = 0; t < schema.term_count(); ++t) {
    const Index width = schema.term(t).width();
    z.resize(columns.rows(), width);
    information.resize(width, width);
    score.resize(width);
    for (Index k = 0; k < width; ++k) columns.load(schema.first_column(t) + k, z.col(k));
    transpose_times(z, loss.residual(), score);
    loss.hessian(z, information);
    tests.push_back(score_test(score, information, information.diagonal()));
  }
  return tests;
}

}  // namespace detail

/// Keeps the terms that are most strongly related to the outcome, each taken alone: by Cox's score test, or for a
/// continuous outcome by the F test. Give `most`, `threshold` or both.
struct UnivariateScreen {
  std::optional<int> most{};          ///< So many terms at most, beside the kept ones.
  std::optional<double> threshold{};  ///< Only terms with a p-value under this.
  std::vector<std::string> keep{};    ///< Terms that always stay.
  Ties ties = Ties::efron;

  template <class Data>
  [[nodiscard]] KeepStep fit(const Data& train) const {
    if (!most && !threshold) detail::refuse("UnivariateScreen: give the number of terms (most), or a threshold");
    if (most && *most < 0) detail::reject("UnivariateScreen: most", *most, "be at least 0");
    if (threshold && !(*threshold > 0 && *threshold <= 1))
      detail::reject("UnivariateScreen: threshold", *threshold, "lie in (0, 1]");
    const Schema& schema = train.schema();
    const Rows kept = detail::positions_of(schema, keep, "UnivariateScreen: keep");
    const Tests tested = test(train);
    const std::vector<ChiSquareTest>& tests = tested.first;
    const Eigen::VectorXd& p = tested.second;
    Rows order = detail::sequence(schema.term_count());
    std::erase_if(order, [&](Index t) {
      return detail::contains(kept, t) || detail::at(tests, t).df == 0 || (threshold && !(p[t] < *threshold));
    });
    detail::sort_by(order, [&](Index t) { return -detail::at(tests, t).statistic; });  // p may underflow
    detail::sort_by(order, [&](Index t) { return p[t]; });
    if (most && std::ssize(order) > *most) order.resize(static_cast<std::size_t>(*most));
    order.insert(order.end(), kept.begin(), kept.end());
    return detail::selection_step(schema, order);
  }

  bool operator==(const UnivariateScreen&) const = default;

 private:
  using Tests = std::pair<std::vector<ChiSquareTest>, Eigen::VectorXd>;

  template <std::same_as<SurvivalData> Data>
  [[nodiscard]] Tests test(const Data& train) const {
    detail::CoxProblem problem(train, ties, "UnivariateScreen");
    Tests result{detail::test_each_term(problem.loss, problem.columns, train.schema()),
                 Eigen::VectorXd(train.schema().term_count())};
    for (Index t = 0; const ChiSquareTest& each : result.first) result.second[t++] = each.p_value();
    return result;
  }

  /// With a response of variance 1, the score statistic is n R^2.
  template <std::same_as<RegressionData> Data>
  [[nodiscard]] Tests test(const Data& train) const {
    detail::LinearProblem problem(train, "UnivariateScreen");
    detail::SquaredLoss loss(problem.response, train.weight());
    Tests result{detail::test_each_term(loss, problem.columns, train.schema()),
                 Eigen::VectorXd(train.schema().term_count())};
    const double n = problem.columns.total_weight();
    for (Index t = 0; const ChiSquareTest& each : result.first) {
      const auto df = static_cast<double>(each.df);
      result.second[t++] = n - 1 - df > 0 ? detail::f_test_p_value(1 - each.statistic / n, df, n - 1 - df) : 1;
    }
    return result;
  }
};

}  // namespace foldwise
