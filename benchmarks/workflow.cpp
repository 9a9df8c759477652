// The steps around a fit.
#include <foldwise/foldwise.hpp>

#include "workload.hpp"

namespace fw = foldwise;

namespace {

std::vector<int> in_turn(fw::Index rows, int labels) {
  std::vector<int> result(static_cast<std::size_t>(rows));
  for (int i = 0; int& label : result) label = i++ % labels;
  return result;
}

void add_diagnostics(const Workload& w, const fw::SurvivalData& data, double horizon) {
  const fw::CoxModel model = fw::Cox{}.fit(data);
  const std::vector<int> groups = in_turn(data.rows(), 4);
  w.add_figure("kaplan_meier", [=, &w] { return fw::KaplanMeier({w.time, w.event})(horizon).value(); });
  w.add_figure("log_rank", [=, &w] { return fw::log_rank({w.time, w.event}, groups).statistic; });
  w.add_figure("schoenfeld", [=] { return fw::schoenfeld_residuals(model, data).values.cwiseAbs().sum(); });
  w.add_figure("hazards_test", [=] { return fw::test_proportional_hazards(model, data).global.statistic; });
  w.add_figure("survival_curves", [=] { return model.survival(data.predictors(), {horizon / 2, horizon}).sum(); });
  w.add_figure("loess",
               [&w] { return fw::loess(w.x.col(0), w.score, Eigen::VectorXd::LinSpaced(50, -2, 2)).cwiseAbs().sum(); });
}

void add_preparation(const Workload& w, const fw::SurvivalData& data) {
  Eigen::MatrixXd gappy = w.x;
  for (fw::Index j = 0; j < 3; ++j)
    for (fw::Index i = j; i < gappy.rows(); i += 10) gappy(i, j) = fw::missing;
  const fw::SurvivalData incomplete{gappy, w.time, w.event};
  w.add_figure("median_impute",
               [=] { return fw::MedianImpute{}.fit(incomplete).apply(incomplete.predictors()).column(0).sum(); });
  w.add("chained_equations", [=] {
    return fw::ChainedEquations{.imputations = 5, .cycles = 5}.impute(incomplete).completed.back().column(0).sum();
  });
  w.add("screen", [=] { return static_cast<double>(fw::UnivariateScreen{.most = 5}.fit(data).schema.columns()); });
  w.add_figure("backward_aic", [=] { return fw::BackwardAic{}.fit(data).model.aic(); });
  if (data.columns() <= 25) w.add("mfp", [=] { return fw::Mfp{}.fit(data).cox().aic(); });

  std::vector<fw::Term> terms;
  Eigen::MatrixXd raw = Eigen::MatrixXd::Zero(w.x.rows(), 2 * w.x.cols());
  for (fw::Index j = 0; const fw::Term& term : data.schema().terms()) {
    terms.insert(terms.end(), {term, fw::undetected_term(term.name)});
    raw.col(2 * j) = w.x.col(j).array() + 25;
    ++j;
  }
  const fw::SurvivalData cq{raw, w.time, w.event, {.schema = terms, .batch = data.batch()}};
  w.add("normalise_cq", [=] {
    return fw::NormaliseCq{.references = {"x1", "x2", "x3"}, .best = 2}.fit(cq).apply(cq.predictors()).column(0).sum();
  });
  w.add("assign_plates",
        [=] { return static_cast<double>(fw::assign_plates(data, {.plate_size = 48}).plates.size()); });
  w.add("audit_plates", [=] { return fw::audit_plates(data).variables.front().p_value; });
}

void add_resampling(const Workload& w, const fw::SurvivalData& data) {
  const auto add_splits = [&](const std::string& task, const auto& resampler) {
    w.add(task, [=] { return static_cast<double>(resampler.splits(data).size()); });
  };
  add_splits("stratified_folds", fw::StratifiedKFold{.repeats = 20});
  add_splits("batch_folds", fw::BatchKFold{.repeats = 20});
  add_splits("bootstrap_draws", fw::Bootstrap{});

  const fw::GivenFolds folds{{in_turn(data.rows(), 5)}};
  w.add_figure("cross_validate",
               [=] { return fw::cross_validate(data, fw::Cox{}, folds).pooled(fw::HarrellC{}).value(); });
  w.add("permutation_test",
        [=] { return fw::permutation_test(data, fw::Cox{}, folds, fw::HarrellC{}, {.permutations = 19}).p_value(); });
  w.add("added_value", [=] {
    return fw::added_value_test(data, {"x1", "x2"}, fw::Cox{}, folds, fw::HarrellC{}, {.permutations = 19}).p_value();
  });
  w.add("bootstrap_validate", [=] {
    return fw::bootstrap_validate(data, fw::Cox{}, {.draws = 50}).optimism_corrected(fw::HarrellC{}).value();
  });
  w.add("learning_curve",
        [=] { return fw::learning_curve(data, fw::Cox{}, folds, fw::HarrellC{}, {0.5, 1}).points[0].figure.value(); });
  if (w.name != "clinic") return;
  const auto add_comparison = [&](const std::string& task, int count, int repeats) {
    fw::Strategies<fw::SurvivalData> list;
    for (int k = 0; k < count; ++k) list.push_back({std::to_string(k), fw::CoxLasso{.lambda = 0.01 + 1e-4 * k}});
    w.add(task, [=] {
      const auto comparison = fw::compare(data, list, fw::StratifiedKFold{.repeats = repeats});
      return fw::shortlist(comparison, fw::TimeAuc{.time = data.outcome().time().mean()}).entries.front().figure;
    });
  };
  add_comparison("compare", 5, 2);
  add_comparison("compare_10x_repeats", 5, 20);
  add_comparison("compare_10x_strategies", 50, 2);
}

void add_checks(const Workload& w, const fw::SurvivalData& data, double horizon) {
  const auto cv = fw::cross_validate(data, fw::Cox{}, fw::GivenFolds{{in_turn(data.rows(), 5)}});
  w.add("c_interval", [=] { return cv.interval(fw::HarrellC{}, {.draws = 200}).lower(); });
  w.add("auc_interval", [=] { return cv.interval(fw::TimeAuc{.time = horizon}, {.draws = 200}).lower(); });
  w.add("integrated_brier", [=] { return cv.pooled(fw::IntegratedBrier{.until = horizon}).value(); });
  w.add("calibration", [=] { return fw::calibration(cv, horizon).slope.value(); });
  w.add("decision_curve", [=] { return fw::decision_curve(cv, horizon).points.front().model.value(); });
  w.add("risk_groups", [=] { return fw::risk_groups(cv).hazard_ratio(1).value(); });
  w.add("stability", [=] { return fw::stability(cv).mean_size; });
  w.add("omitted", [=] { return fw::check_omitted(cv, data, "x1", {.time = horizon}).adjusted_p.value(); });
}

}  // namespace

void add_workflow(const Workload& w) {
  if (!w.is_clinic()) return;
  const fw::SurvivalData data{fw::borrow(w.x), w.time, w.event, {.batch = in_turn(w.x.rows(), 20)}};
  add_diagnostics(w, data, w.time.mean());
  add_preparation(w, data);
  add_resampling(w, data);
  add_checks(w, data, w.time.mean());
}
