// The library inside someone else's program.
#include <foldwise/conformance/conformance.hpp>
#include <foldwise/io/model_file.hpp>
#include <foldwise/report/results.hpp>
#include <locale>

#include "support/fixtures.hpp"
#include "support/simulate.hpp"

namespace {

/// German numbers, such as 1.234,5, in C and in C++, while it lives.
struct GermanLocale {
  std::locale before = std::locale::global(std::locale("de_DE.UTF-8"));
  ~GermanLocale() { std::locale::global(before); }
};

std::string everything_written() {
  const auto data = with_terms(example_table("gbsg.csv"), {"age", "pgr"});
  const auto analysis = fw::analyse(data, {{{"Cox", fw::Cox{}}}}, {.schemes = {.horizons = {1000.5}, .repeats = 1}});
  const fw::FrozenModel model = fw::model_from_json(fw::model_to_json(analysis.model));
  return printed(data) + printed(fw::Cox{}.fit(data)) + printed(fw::verdict(analysis)) + printed(model) +
         fw::model_to_json(model) + fw::to_html(fw::make_report(analysis, "title")) +
         fw::score_table(model, fw::parse_table("age,pgr\n50.5,1234\n"), {}, {1000.5}).csv();
}

}  // namespace

TEST_CASE("a host's locale changes nothing that is read or written") {
  const std::string expected = everything_written();
  const GermanLocale german;
  REQUIRE(printed(1234.5) == "1.234,5");
  REQUIRE(std::to_string(0.5) == "0,500000");
  const std::string found = everything_written();
  const auto same = static_cast<std::size_t>(
      std::mismatch(found.begin(), found.end(), expected.begin(), expected.end()).first - found.begin());
  CHECK(found.substr(same, 100) == expected.substr(same, 100));
}

// AddressSanitizer sees what plain builds may get away with.
TEST_CASE("results outlive the temporaries that made them") {
  const auto data = simulate({});
  const auto cv = fw::cross_validate(simulate({}), fw::Pipeline{fw::MedianImpute{}, fw::Cox{}}, fw::KFold{});
  const auto model = fw::Cox{}.fit(simulate({}).subset({0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15}));
  const auto path = fw::CoxLasso{.keep = {std::string("x1")}}.fit_path(simulate({}));
  const fw::Scorer scorer(fw::Cox{}.fit(simulate({})).freeze());
  CHECK(cv.pooled(fw::Brier{0.5}).value() ==
        fw::cross_validate(data, fw::Cox{}, fw::KFold{}).pooled(fw::Brier{0.5}).value());
  CHECK(model.survival(data.predictors(), {0.1}).allFinite());
  CHECK(path.at(0).selected() == Names{"x1"});

  std::size_t held_out = 0;
  for (const fw::Split& split : fw::cross_validate(data, fw::Cox{}, fw::KFold{}).splits())
    held_out += split.test.size();
  CHECK(held_out == 60);
  Names names;
  for (const std::string& name : fw::parse_table("a,b\n1,2\n").names()) names.push_back(name);
  for (const auto& entry : fw::compare(data, {{"Cox", fw::Cox{}}}, fw::KFold{}).pooled(fw::HarrellC{}).entries())
    names.push_back(entry.name);
  CHECK(names == Names{"a", "b", "Cox"});
}

TEST_CASE("a seed gives the same folds with every compiler and standard library") {
  // Recorded with g++ and libstdc++. CI repeats the tests with clang and libc++.
  const auto data = fw::conformance_data<fw::SurvivalData>();
  const auto fingerprint = [](const std::vector<fw::Split>& splits) {
    std::uint64_t hash = 0;
    for (const fw::Split& split : splits)
      for (const Index row : split.test) hash = fw::mix_seeds({hash, static_cast<std::uint64_t>(row)});
    return hash % 1'000'000;
  };
  CHECK(fingerprint(fw::StratifiedKFold{.repeats = 3, .seed = 1}.splits(data)) == 22878);
  CHECK(fingerprint(fw::BatchKFold{.repeats = 3, .seed = 1}.splits(data)) == 448031);
  CHECK(fingerprint(fw::Bootstrap{.draws = 3, .seed = 1}.splits(data)) == 748756);
}
