// A kind of outcome that the library does not know: counts. docs/outcomes-and-steps.md points here.
#include <foldwise/workflow/run.hpp>

#include "support/fixtures.hpp"

namespace counts {

struct Outcome {
  VectorXd count, weights;

  [[nodiscard]] Index size() const { return count.size(); }
  [[nodiscard]] const VectorXd& weight() const { return weights; }
  [[nodiscard]] MatrixXd values() const { return count; }
  [[nodiscard]] Outcome subset(const fw::Rows& rows) const { return {count(rows), weights(rows)}; }
  bool operator==(const Outcome&) const = default;
};

using Data = fw::DataSet<Outcome>;

struct Path {
  std::vector<fw::FrozenModel> models;

  [[nodiscard]] fw::FrozenModel at(Index k) const { return ::at(models, k); }
  [[nodiscard]] MatrixXd predict(const fw::Predictors& x) const {
    MatrixXd scores(x.rows(), std::ssize(models));
    for (Index k = 0; k < scores.cols(); ++k) scores.col(k) = ::at(models, k).predict(x);
    return scores;
  }
};

/// Poisson regression with a ridge, by Newton's method on one coefficient at a time.
struct Poisson {
  double lambda = 0;

  [[nodiscard]] fw::FrozenModel fit(const Data& train) const {
    const MatrixXd x = train.predictors().matrix();
    const VectorXd& y = train.outcome().count;
    fw::LinearScore score{train.schema(), fw::Rows(static_cast<std::size_t>(x.cols())), x.colwise().mean(),
                          VectorXd::Zero(x.cols())};
    std::iota(score.columns.begin(), score.columns.end(), 0);
    const auto means = [&] { return VectorXd(score.predict(train.predictors()).array().exp()); };
    for (int sweep = 0; sweep < 15; ++sweep) {
      score.level += std::log(y.sum() / means().sum());
      for (Index j = 0; j < x.cols(); ++j) {
        const VectorXd z = x.col(j).array() - score.centre[j];
        score.slope[j] += (z.dot(y - means()) - lambda * score.slope[j]) / (z.cwiseAbs2().dot(means()) + lambda);
      }
    }
    return {.score = score, .family = "counts", .link = fw::Link::log};
  }

  [[nodiscard]] static VectorXd grid(const Data& /*train*/) { return VectorXd{{1e5, 100, 1}}; }
  [[nodiscard]] static Path fit_path(const Data& train, const VectorXd& grid) {
    Path path;
    for (const double lambda : grid) path.models.push_back(Poisson{lambda}.fit(train));
    return path;
  }
};

/// Minus the mean log likelihood, but for a constant.
struct Loss {
  static constexpr fw::Better better = fw::Better::lower;
  static constexpr fw::Needs needs = fw::Needs::score;
  [[nodiscard]] static std::string name() { return "Poisson loss"; }

  fw::Estimate operator()(const Outcome& y, const VectorXd& scores) const {
    return (scores.array().exp() - y.count.array() * scores.array()).mean();
  }
};

}  // namespace counts

template <>
struct fw::Family<counts::Outcome> : fw::FamilyDefaults<counts::Outcome> {
  using Plain = counts::Poisson;
  static constexpr std::string_view name = "counts";
  static constexpr Link link = Link::log;
  static constexpr Words words{.value = "count", .models = "Poisson", .effect = "Rate ratio"};

  static counts::Loss metric(const SchemeOptions& /*options*/) { return {}; }
  static Recommendation<Data> recommended(const Data& data, const RecommendOptions& given) {
    return {around_tuned(data, given.keep, "Poisson", Plain{}, {tuned_entry<Data>("Ridge", Plain{})})};
  }
};

namespace {

/// The treated have three times the mean count of the others, exactly: 6 against 2.
fw::Table relapses() {
  std::string text = "relapses,treated,noise";
  for (int i = 0; i < 60; ++i)
    text += fw::detail::concat('\n', (i % 2 == 0 ? 1 : 5) + i / 2 % 3, ',', i % 2, ',', i / 6);
  return fw::parse_table(text);
}

}  // namespace

TEST_CASE("an outcome of a user's own is tuned and cross-validated") {
  const counts::Data data =
      fw::Family<counts::Outcome>::read(relapses(), {{.outcome = {{"response", {"relapses"}}}, .trust = {"treated"}}});
  CHECK(counts::Poisson{}.fit(data).coefficients()[0] == near(std::log(3), 1e-6));
  CHECK(fw::Tuned{counts::Poisson{}}.fit(data).tuning().chosen == 2);
  const double with_true_means = (2 - 2 * std::numbers::ln2 + 6 - 6 * std::log(6)) / 2;
  const double held_out =
      fw::cross_validate(data, fw::Tuned{counts::Poisson{}}, fw::KFold{}).pooled(counts::Loss{}).value();
  CHECK((held_out > with_true_means && held_out < with_true_means + 0.05));
}

TEST_CASE("and it runs through the whole workflow, the report and the model file") {
  const std::filesystem::path folder =
      std::filesystem::temp_directory_path() / fw::detail::concat("foldwise-counts-", std::random_device{}());
  const fw::Request request{.columns = {.outcome = {{"response", {"relapses"}}}, .trust = {"treated"}},
                            .schemes = {.folds = 3, .repeats = 1},
                            .choose = "Poisson, all 2 terms",
                            .out = folder};
  const fw::Result result = fw::run_as<counts::Outcome>(request, relapses());
  CHECK(result.verdict.has("predicts"));
  CHECK(result.figure.name == "Poisson loss");
  const std::string page = fw::detail::read_file(folder / "report.html");
  for (const char* words :
       {"Rate ratio per SD", "mean = exp(score)", "Poisson modelling strategies", "Observed against predicted"})
    CHECK(has(page, words));
  const fw::ScoredRows scored =
      fw::score_rows(fw::load_model(folder / "model.json"), fw::parse_table("treated,noise\n1,1\n"), {}, {});
  CHECK(scored.table.header.back() == "mean");
  CHECK(std::get<double>(scored.table.rows[0].back()) == near(6, 1e-6));
  std::filesystem::remove_all(folder);
}
