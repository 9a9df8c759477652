#include <foldwise/benchmark/optimality.hpp>
#include <foldwise/survival.hpp>

#include "workload.hpp"

namespace fw = foldwise;

void add_survival_fitters(const Workload& w) {
  const auto cox = [&w] { return fw::Cox{}.fit(w.survival()).coefficients(); };
  if (w.event.sum() > 3 * w.x.cols())
    w.add(
        "cox", [=] { return cox().sum(); },
        [=, &w] { return kkt_note(fw::optimality(w.survival(), cox()).kkt_residual); });
  if (w.name == "registry") return;

  const auto add_path = [&](const std::string& task, const auto& strategy) {
    const auto path = [=, &w] { return strategy.fit_path(w.survival()); };
    w.add(
        task, [=] { return path().at(99).coefficients().sum(); },
        [=] { return kkt_note(path().kkt_residuals().maxCoeff()); });
  };
  const bool few_events = w.event.sum() < w.x.cols();
  const double ratio = few_events ? 0.05 : 0.001;
  const fw::CoxLasso lasso{.min_lambda_ratio = ratio};
  add_path("cox_lasso_path", lasso);
  add_path("cox_elastic_net_path", fw::CoxElasticNet{.min_lambda_ratio = ratio});
  add_path("cox_ridge_path", fw::CoxRidge{});
  add_path("cox_adaptive_lasso_path", fw::CoxAdaptiveLasso{.min_lambda_ratio = ratio});
  add_path("cox_scad_path", fw::CoxScad{.min_lambda_ratio = few_events ? 0.5 : ratio});
  const auto tuned = [=, &w] { return fw::Tuned{lasso, fw::KFold{.folds = 10}}.fit(w.survival()); };
  w.add("cox_lasso_cv", [=] { return tuned().coefficients().sum(); }, [=] { return kkt_note(tuned().kkt_residual()); });
}
