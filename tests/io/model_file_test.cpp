#include <foldwise/io/model_file.hpp>

#include "support/regression.hpp"

namespace {

const std::filesystem::path stored_format_1 = FOLDWISE_SOURCE_DIR "/tests/fixtures/models/format-1.json";

/// Saved and loaded, and through a `Scorer`, a model gives the same bits.
template <class M>
void check_survives(const M& model, const fw::Predictors& x, const std::vector<double>& times = {}) {
  const std::string text = fw::model_to_json(model);
  const fw::FrozenModel loaded = fw::model_from_json(text);
  const VectorXd scores = model.predict(x);
  CHECK(gap(loaded.predict(x), scores) == 0);
  CHECK(fw::model_to_json(loaded) == text);
  CHECK(fw::formula(loaded) == fw::formula(model));
  const fw::Scorer scorer(loaded);
  const MatrixXd rows = fw::conform(x, scorer.schema()).matrix().transpose();
  const MatrixXd survival = times.empty() ? MatrixXd() : loaded.survival(x, times);
  if constexpr (fw::HasSurvival<M>)
    if (!times.empty()) CHECK(gap(survival, model.survival(x, times)) == 0);
  for (Index i = 0; i < x.rows(); i += 7) {
    const std::span values(rows.col(i).data(), static_cast<std::size_t>(rows.rows()));
    const std::optional<double> offset = x.has_offset() ? std::optional(x.offset()[i]) : std::nullopt;
    CHECK(scorer.score(values, offset) == scores[i]);
    if (!times.empty()) CHECK(scorer.risk(values, times[0], x.stratum().label(i), offset) == 1 - survival(i, 0));
  }
}

}  // namespace

TEST_CASE("every catalogue strategy, and every other for survival, survives saving and loading") {
  const auto data = sepsis();
  const fw::Predictors fresh = sepsis("test").predictors();
  for (const auto& entry : fw::recommended_strategies(data, {.dichotomise = {{"C2", 4.0}, {"C3", 12.0}}}).strategies) {
    CAPTURE(entry.name);
    check_survives(entry.strategy.fit(data), fresh, {7, 14});
  }
  const auto lung = with_all_terms(example_table("lung.csv"), {"inst"});
  check_survives(fw::MultiplyImputed{fw::Mfp{.select = 1, .alpha = 0.5}, {.imputations = 3}}.fit(lung),
                 lung.predictors(), {365});
  check_survives(fw::ImputedBackward{}.fit(lung), lung.predictors(), {365});
  const auto elaborate = simulate({.columns = 300, .days = 10, .strata = 3, .weights = true, .offset = true});
  check_survives(fw::Pipeline{fw::MedianImpute{}, fw::CoxRidge{.lambda = 1}}.fit(elaborate), elaborate.predictors(),
                 {2});
}

TEST_CASE("every linear strategy survives saving and loading") {
  const auto data = diabetes();
  for (const auto& entry : fw::recommended_strategies(data, {.keep = {"sex"}}).strategies) {
    CAPTURE(entry.name);
    check_survives(entry.strategy.fit(alternate_rows(data, 0)), alternate_rows(data, 1).predictors());
  }
}

TEST_CASE("the stored file of format 1, which has every kind of step, opens and scores as its numbers say") {
  const fw::FrozenModel model = fw::load_model(stored_format_1);
  const fw::Table patients = fw::parse_table(
      "site,G,G calibrator,REF,size,lactate,age\n"
      "north,27,26,20,large,5,40\n"
      "south,Undetermined,25,19,small,4,\n");
  // Row 1: G is 20 - 0.9 (27 - 1), and u is 0.5. Row 2: G is 19 - 0.9 * 33, clamped to -9, and age is 60 + 2 (4 - 3).
  const auto curved = [](double u, double over) {
    return -2 * (1 / u - 1.5) + 0.5 * (std::log(u) / u + 0.5) + 0.75 * (over - 0.25);
  };
  const auto squared = [](double g, double large) { return large - 0.25 + 0.125 * ((g + 5) * (g + 5) - 2); };
  const MatrixXd members{{curved(0.5, 1), squared(-3.4, 1)}, {curved(0.72, 0), squared(-9, 0)}};
  CHECK(gap(model.predict(patients), members.rowwise().mean()) < 1e-14);
  const fw::Predictors x = model.predictors(patients, {.stratum = "site"});
  const MatrixXd log_hazards{{-1, -1.5}, {-0.5, -0.5}};
  CHECK(gap(model.survival(x, {12}), (-(members + log_hazards).array().exp()).exp().rowwise().mean()) < 1e-14);
  const std::vector<fw::OutOfRange> outside = model.out_of_range(x);
  REQUIRE(outside.size() == 1);
  CHECK((outside[0].row == 1 && outside[0].term == "G" && outside[0].clamped));
  check_survives(model, x, {12});
}

TEST_CASE("a model file that is cut short, edited into nonsense or newer gets a clear error") {
  const std::string text = fw::detail::read_file(stored_format_1);
  for (std::size_t length = 0; length + 2 < text.size(); length += 97)
    CHECK_REFUSES(fw::model_from_json(text.substr(0, length)), "is cut short");
  const auto edited = [&](const std::string& pointer, const Json& value) {
    Json json = Json::parse(text);
    json[Json::json_pointer(pointer)] = value;
    return fw::model_from_json(json.dump());
  };
  CHECK_REFUSES(edited("/format", 3), "has format 3, but this version of foldwise reads up to format 2");
  CHECK_REFUSES(fw::model_from_json("{\"a\": 1}"), "not a foldwise model file");
  CHECK_REFUSES(fw::model_from_json(std::string(100000, '[') + std::string(100000, ']')), "not a foldwise model file");
  CHECK_REFUSES(edited("/average_of/0/score/terms/0/slope", "big"),
                "at /average_of/0/score/terms/0, \"slope\" must hold a number");
  CHECK_REFUSES(edited("/average_of/0/score/terms/2/level", "at most 4"), "the level does not fit");
  CHECK_REFUSES(edited("/average_of/0/baseline_hazard/strata/0/log_cumulative_hazard/1", -9), "hazard falls");
  CHECK_REFUSES(edited("/average_of/0/steps/2/curves/0/shift", -30), "must be positive");
  CHECK_REFUSES(edited("/steps/0/gives/3/sources", Names{"zzz"}), "made from \"zzz\"");
  CHECK_REFUSES(edited("/steps/0/colour", "red"), "unknown key \"colour\"");

  // Any one value, replaced by any other kind of value, leads to a refusal or to a finite score.
  const fw::Table patient = fw::parse_table("G,G calibrator,REF,size,lactate,age\n27,26,20,large,5,40\n");
  const Json flat = Json::parse(text).flatten();
  int refused = 0;
  for (const auto& item : flat.items())
    for (const Json& value : {Json(), Json(-1), Json(7), Json("age"), Json::array()}) {
      try {
        const VectorXd scores = edited(item.key(), value).predict(patient);
        CHECK(scores.allFinite());
      } catch (const fw::InputError&) {
        ++refused;
      }
    }
  CHECK(refused > 600);
}

TEST_CASE("a save that fails leaves the earlier file whole, and no draft behind") {
  namespace fs = std::filesystem;
  const fs::path folder = fs::temp_directory_path() / fw::detail::concat("foldwise-test-", std::random_device{}());
  fs::create_directories(folder);
  const auto data = sepsis();
  fw::save_model(fw::Cox{}.fit(data), folder / "model.json");
  const std::string before = fw::detail::read_file(folder / "model.json");
  fw::FrozenModel broken = fw::Cox{}.fit(data).freeze();
  broken.score.slope[0] = fw::missing;
  CHECK_REFUSES(fw::save_model(broken, folder / "model.json"), "cannot be saved");
  CHECK_REFUSES(fw::save_model(fw::Cox{.max_iterations = 1}.fit(data), folder / "model.json"), "did not converge");
  CHECK_REFUSES(fw::save_model(fw::Cox{}.fit(data), folder / "absent" / "model.json"), "cannot write");
  CHECK_REFUSES(fw::save_model(fw::Cox{}.fit(data), folder), "cannot write");
  CHECK(fw::detail::read_file(folder / "model.json") == before);
  fw::save_model(fw::OnColumns{{"C2"}, fw::Cox{}}.fit(data), folder / "model.json");
  CHECK(fw::load_model(folder / "model.json").selected() == Names{"C2"});
  CHECK(fs::remove_all(folder) == 2);
}

TEST_CASE("a file of format 1 gains its family, its link and its terms' roles") {
  const fw::FrozenModel model = fw::load_model(stored_format_1);
  CHECK((model.family == "survival" && model.link == fw::Link::log_hazard));
  CHECK(model.schema().term(model.schema().find("G calibrator", "")).role == fw::Term::Role::calibrator);
  CHECK(model.schema().undetected_mark("G").has_value());

  const fw::FrozenModel line = fw::load_model(stored_format_1.parent_path() / "format-1-regression.json");
  CHECK((line.family == "regression" && line.link == fw::Link::identity));
  CHECK(line.predict(fw::parse_table("a,g\n2.5,v\n"))[0] == near(3 + 2 * 2.5 + 10, 1e-12));
}

TEST_CASE("the stored file of format 2 opens, and its score is the sum of its parts") {
  const fw::FrozenModel model = fw::load_model(stored_format_1.parent_path() / "format-2.json");
  const fw::Predictors x = model.predictors(fw::parse_table("bmi,sex,age\n20,m,60\n27.5,f,\n50,f,40\n"));
  const VectorXd bmi{{0.5, 0.25, 1}};  // the knots are (15, 1), (25, 0) and (35, 1)
  const VectorXd scores = VectorXd{{-1 + 0.25 + 1, -1 - 0.25, -1 - 0.25 - 1}} + bmi;
  CHECK(gap(model.predict(x), scores) < 1e-15);
  CHECK(gap(model.mean(x), 1 / (1 + (-scores).array().exp())) < 1e-15);
  CHECK(model.out_of_range(x).at(0).clamped);
  check_survives(model, x);

  const std::vector<fw::TermPart> parts = fw::parts_of(model, x);
  REQUIRE(parts.size() == 3);
  using Shape = fw::TermPart::Shape;
  CHECK((parts[0].shape == Shape::slope && parts[1].shape == Shape::levels && parts[2].shape == Shape::curve));
  CHECK((parts[2].term == "bmi" && gap(parts[2].values, bmi) < 1e-15));
  CHECK(gap(parts[0].values + parts[1].values + parts[2].values, scores.array() + 1) < 1e-15);

  fw::FrozenModel unsorted = model;
  unsorted.curves[0].knots[1] = 99;
  CHECK(REFUSAL(fw::model_to_json(unsorted)).code == "cannot_save");
}

namespace {

/// A user's own step: it caps every value.
struct CapStep {
  static constexpr std::string_view kind = "cap";
  fw::Schema schema = fw::Schema();
  double cap = 0;

  [[nodiscard]] const fw::Schema& output() const { return schema; }
  void map(fw::MatrixView in, fw::MatrixRef out) const { out = in.cwiseMin(cap); }
  [[nodiscard]] fw::Predictors apply(const fw::Predictors& x) const { return fw::apply_step(*this, x); }
  void describe(fw::Archive& archive) { archive.field("cap", cap); }
  void write(fw::Recipe& recipe) const { recipe.line("Cap every value at ", cap); }
};

struct Cap {
  [[nodiscard]] static CapStep fit(const fw::SurvivalData& train) { return {train.schema(), 26}; }
};

}  // namespace

TEST_CASE("a step of a user's own is saved, written out and loaded") {
  const auto data = simulate({});
  const auto model = fw::Pipeline{Cap{}, fw::Cox{}}.fit(data);
  const std::string text = fw::model_to_json(model);
  CHECK(fw::formula(model).starts_with("Cap every value at 26\n"));
  CHECK(gap(fw::model_from_json<CapStep>(text).predict(data.predictors()), model.predict(data.predictors())) == 0);
  CHECK(REFUSAL(fw::model_from_json(text)).code == "damaged_model");
}
