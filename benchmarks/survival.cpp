#include <foldwise/strategy/tuned.hpp>
#include <foldwise/survival/penalized_cox.hpp>

#include "workload.hpp"

namespace fw = foldwise;

void add_survival_fitters(const Workload& w) {
  const auto data = [&w] { return fw::SurvivalData{fw::borrow(w.x), w.time, w.event}; };
  const bool wide = w.x.cols() > w.x.rows();
  if (!wide) w.add("cox", [=] { return fw::Cox{}.fit(data()).coefficients().sum(); });
  if (w.name == "registry") return;

  const auto add_path = [&](const std::string& task, const auto& strategy) {
    const auto path = [=] { return strategy.fit_path(data()); };
    w.add(
        task, [=] { return path().at(99).coefficients().sum(); },
        [=] { return "kkt " + fw::detail::significant(path().kkt_residuals().maxCoeff(), 2); });
  };
  const double ratio = wide ? 0.05 : 0.001;
  const fw::CoxLasso lasso{.min_lambda_ratio = ratio};
  add_path("cox_lasso_path", lasso);
  add_path("cox_elastic_net_path", fw::CoxElasticNet{.min_lambda_ratio = ratio});
  add_path("cox_ridge_path", fw::CoxRidge{});
  add_path("cox_adaptive_lasso_path", fw::CoxAdaptiveLasso{.min_lambda_ratio = ratio});
  add_path("cox_scad_path", fw::CoxScad{.min_lambda_ratio = wide ? 0.5 : ratio});
  w.add("cox_lasso_cv", [=] { return fw::Tuned{lasso, fw::KFold{.folds = 10}}.fit(data()).coefficients().sum(); });
}
