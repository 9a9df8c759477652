// Develops a model on the Rotterdam tumour bank, and validates it on the German trial. Run it from the repository's
// root.
#include <foldwise/foldwise.hpp>
#include <iostream>

namespace fw = foldwise;

namespace {

constexpr double five_years = 1826;

/// The German file has tumour size in millimetres, and Rotterdam's in three groups.
fw::SurvivalData german_trial() {
  const auto data = fw::survival_data(fw::read_table("examples/data/gbsg.csv"), {.time = "time", .event = "event"});
  const Eigen::ArrayXd size = data.column("size");
  std::vector<fw::Term> terms = data.schema().terms();
  terms[static_cast<std::size_t>(data.schema().find("size", "the example"))].name = "size in mm";
  terms.push_back({.name = "size", .levels = {"le20", "20to50", "gt50"}});
  Eigen::MatrixXd values(data.rows(), data.columns() + 2);
  values << data.predictors().matrix(), (size > 20 && size <= 50).cast<double>(), (size > 50).cast<double>();
  return data.with_predictors(data.predictors().with_values(std::move(values), terms));
}

/// The trial took only patients with positive nodes, so the model is developed on those too.
fw::SurvivalData rotterdam() {
  const auto all = fw::survival_data(fw::read_table("examples/data/rotterdam.csv"),
                                     {.time = "time", .event = "event", .ignore = {"year", "chemo"}});
  const Eigen::VectorXd nodes = all.column("nodes");
  fw::Rows positive;
  for (fw::Index i = 0; i < all.rows(); ++i)
    if (nodes[i] > 0) positive.push_back(i);
  return fw::censor_at(all.subset(positive), 7 * 365.25).with_context({.executor = fw::ThreadExecutor{}});
}

}  // namespace

int main() try {
  const auto train = rotterdam();
  const auto test = german_trial();
  const fw::Mfp strategy{.keep = {"hormon"}};
  const fw::HarrellC c;

  const auto external = fw::validate_externally(strategy, train, test);
  std::cout << "Rotterdam: " << train << external.model() << "\nInternal validation\n"
            << fw::bootstrap_validate(train, strategy, {.draws = 50}).estimates(c);

  const auto cv = fw::cross_validate(train, strategy, fw::StratifiedKFold{.repeats = 2});
  std::cout << "\nThe German trial: " << test << fw::validation_surprise(cv, external, c)
            << external.model().freeze().out_of_range(test.predictors()).size()
            << " values lie outside their training range.\n"
            << "Against a linear Cox model, the "
            << fw::paired_difference(external, fw::validate_externally(fw::Cox{}, train, test), c) << '\n'
            << fw::calibration(external, five_years) << '\n'
            << fw::decision_curve(external, five_years, {0.3, 0.4, 0.5, 0.6, 0.7}) << '\n'
            << fw::risk_groups(external, fw::risk_cutoffs(external.model(), train, {.quantiles = {0.16, 0.5, 0.84}}));
} catch (const std::exception& error) {
  std::cerr << error.what() << '\n';
  return 1;
}
