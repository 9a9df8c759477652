#include "support/fixtures.hpp"
#include "support/simulate.hpp"

namespace {

/// The same rows as a new data set, which knows nothing of their origin.
fw::SurvivalData entered_anew(const fw::SurvivalData& data, const fw::DataOptions& options = {}) {
  return {data.predictors().matrix(), data.outcome().time(), data.outcome().event(), options};
}

}  // namespace

TEST_CASE("identical rows are one subject, in folds and in intervals") {
  const auto once = simulate({.rows = 40, .columns = 12, .effect = 0});
  fw::Rows rows;
  for (Index i = 0; i < 80; ++i) rows.push_back(i / 2);
  const auto twice = entered_anew(once.subset(rows));
  std::vector<int> subjects(rows.begin(), rows.end());
  const auto declared = entered_anew(twice, {.subject = subjects});
  CHECK(twice.has_identical_rows());
  CHECK_FALSE(declared.has_identical_rows());
  CHECK(printed(twice) == printed(declared));
  const auto interval = [](const fw::SurvivalData& data) {
    return with_ends(fw::cross_validate(data, fw::Cox{}, fw::KFold{}).interval(fw::HarrellC{}, {.draws = 50}));
  };
  CHECK(interval(twice) == interval(declared));

  std::iota(subjects.begin(), subjects.end(), 0);
  CHECK(entered_anew(twice, {.subject = subjects}).unit(3) == 2);
  for (int& fold : subjects) fold %= 2;
  CHECK(REFUSAL(fw::cross_validate(twice, fw::Cox{}, fw::GivenFolds{{subjects}})).code == "subject_on_both_sides");
}

TEST_CASE("one row that was entered twice is found, and rows that agree by chance stay apart") {
  fw::Rows rows = fw::detail::sequence(60);
  rows.push_back(7);
  const auto with_copy = entered_anew(simulate({}).subset(rows));
  CHECK(with_copy.unit(60) == with_copy.unit(7));
  CHECK(with_copy.unit(8) != with_copy.unit(7));

  for (std::uint64_t seed = 1; seed <= 20; ++seed) {
    const auto fine = simulate({.rows = 30 * static_cast<Index>(seed), .days = 14, .seed = seed});
    const MatrixXd coarse = (fine.predictors().matrix().array() > 25).cast<double>();
    CHECK_FALSE(fw::SurvivalData(coarse, fine.outcome().time(), fine.outcome().event()).has_subjects());
  }
}
