#include <foldwise/linear/alm.hpp>
#include <foldwise/linear/lars.hpp>
#include <foldwise/linear/penalized_linear.hpp>
#include <foldwise/strategy/tuned.hpp>
#include <foldwise/strategy/two_stage_lars.hpp>

#include "workload.hpp"

namespace fw = foldwise;

void add_linear_fitters(const Workload& w) {
  if (w.name == "panel" || w.name == "registry") return;
  const auto data = [&w] { return fw::RegressionData{fw::borrow(w.x), w.score}; };
  const auto add_tuned = [&](const std::string& task, const auto& strategy) {
    w.add(task, [=] { return fw::Tuned{strategy, fw::KFold{.folds = 10}}.fit(data()).coefficients().sum(); });
  };
  w.add(
      "lasso_path", [=] { return fw::Lasso{}.fit_path(data()).at_fraction(1).coefficients().sum(); },
      [=] { return fw::detail::concat("exact, ", fw::Lasso{}.fit_path(data()).knots().size(), " knots"); });
  w.add("elastic_net_path", [=] { return fw::ElasticNet{}.fit_path(data()).at(99).coefficients().sum(); });
  add_tuned("lasso_cv", fw::Lasso{});
  add_tuned("alm_cv", fw::Alm{});
  add_tuned("two_stage_cv", fw::TwoStageLars{});
  if (w.x.cols() < w.x.rows())
    w.add("least_squares", [=] { return fw::LeastSquares::fit(data()).coefficients().sum(); });
}
