// With MISUSE defined this must not compile, and each "expect" text must be among the compiler's messages.
#include <foldwise/foldwise.hpp>

namespace fw = foldwise;

struct ScoreOnly {
  struct Model {
    [[nodiscard]] static Eigen::VectorXd predict(const fw::Predictors& x) { return x.column(0); }
  };
  [[nodiscard]] static Model fit(const fw::SurvivalData& /*train*/) { return {}; }
};

struct NoModel {
  [[nodiscard]] static int fit(const fw::SurvivalData& /*train*/) { return 0; }
};

struct Nothing {};

void misuse(const fw::SurvivalData& data) {
  const auto cv = fw::cross_validate(data, ScoreOnly{}, fw::KFold{});
#if defined(MISUSE) && !defined(__clang_analyzer__)  // clang-tidy checks the rest
  // expect: give the strategy fit(const Data&) const
  fw::cross_validate(data, Nothing{}, fw::KFold{});
  // expect: fit() must return a model whose predict
  fw::cross_validate(data, NoModel{}, fw::KFold{});
  // expect: give the resampler std::vector<Split> splits
  fw::cross_validate(data, ScoreOnly{}, Nothing{});
  // expect: this metric needs survival curves
  cv.pooled(fw::Brier{.time = 1});
  // expect: give the metric static constexpr members
  cv.pooled(Nothing{});
  // expect: to be tuned, a strategy needs Eigen::VectorXd grid
  // expect: to be tuned, a strategy needs fit_path
  fw::Tuned{fw::Cox{}, fw::KFold{}}.fit(data);
  // expect: a transform's fit(const Data&) const must return a step
  fw::Pipeline{fw::Cox{}, fw::Cox{}}.fit(data);
#endif
}
