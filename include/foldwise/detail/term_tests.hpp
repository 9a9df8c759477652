#pragma once

#include <foldwise/detail/loss.hpp>
#include <foldwise/detail/score_test.hpp>
#include <foldwise/detail/standardizer.hpp>
#include <vector>

namespace foldwise::detail {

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

}  // namespace foldwise::detail
