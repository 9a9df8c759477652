#include <algorithm>

#include "support/simulate.hpp"

namespace {
const VectorXd three_times{{2, 1, 3}};
const VectorXi three_events{{1, 0, 1}};

template <class Matrix>
concept Lendable = requires { fw::borrow(std::declval<Matrix>()); };
}  // namespace

static_assert(Lendable<MatrixXd&> && Lendable<const MatrixXd&> && !Lendable<MatrixXd> && !Lendable<const MatrixXd>);

TEST_CASE("a borrowed matrix reads the same in either layout, and models outlive it") {
  const auto owned = simulate({});
  const auto& y = owned.outcome();
  const MatrixXd expected = owned.predictors().matrix();
  auto by_rows = std::make_unique<Eigen::Matrix<double, -1, -1, Eigen::RowMajor>>(expected);
  MatrixXd wider = MatrixXd::Zero(70, 6);
  wider.block(3, 1, 60, 4) = expected;
  const auto block = wider.block(3, 1, 60, 4);
  CHECK(gap(fw::Predictors(fw::borrow(block)).matrix(), expected) == 0);
  CHECK(gap(fw::Predictors(fw::borrow(by_rows->data(), 60, 4, fw::Layout::row_major)).matrix(), expected) == 0);
  CHECK(gap(fw::Predictors(fw::borrow(expected.data(), 60, 4, fw::Layout::column_major)).matrix(), expected) == 0);
  CHECK(fw::borrow(*by_rows).view().data() == by_rows->data());

  const auto model = fw::Cox{}.fit(fw::SurvivalData{fw::borrow(*by_rows), y.time(), y.event()});
  by_rows->setZero();
  by_rows.reset();
  CHECK(gap(model.predict(owned.predictors()), fw::Cox{}.fit(owned).predict(owned.predictors())) == 0);
}

TEST_CASE("bad data are refused with the place and the value") {
  const MatrixXd x{{1}, {2}, {3}};
  const double infinity = fw::detail::infinity;
  CHECK_REFUSES((fw::SurvivalData{x, VectorXd{{2, -1, 3}}, three_events}), "time in row 2 is -1");
  CHECK_REFUSES((fw::SurvivalData{x, VectorXd{{2, 1, fw::missing}}, three_events}), "time in row 3 is nan");
  CHECK_REFUSES((fw::SurvivalData{x, three_times, VectorXi{{1, 2, 1}}}), "event in row 2 is 2");
  CHECK_REFUSES((fw::SurvivalData{x, three_times, VectorXi{{0, 0, 0}}}), "none of the 3 rows has an event");
  CHECK_REFUSES((fw::SurvivalData{x, three_times, VectorXi{{1, 0}}}), "event has 2 values for 3 rows");
  CHECK_REFUSES((fw::SurvivalData{MatrixXd{{1}, {2}}, three_times, three_events}), "3 values for 2 rows");
  CHECK_REFUSES(
      (fw::SurvivalData{MatrixXd{{1}, {fw::missing}, {infinity}}, three_times, three_events, {.schema = {"age"}}}),
      "\"age\" in row 3 is inf");
  CHECK_REFUSES((fw::SurvivalData{x, three_times, three_events, {.schema = {"a", "b"}}}),
                "names 2 columns but the matrix has 1");
  CHECK_REFUSES((fw::SurvivalData{x, three_times, three_events, {.batch = std::vector{1, 2}}}), "batch has 2 values");
  CHECK_REFUSES((fw::SurvivalData{x, three_times, three_events, {.weight = VectorXd{{1, 0, 1}}}}),
                "weight in row 2 is 0");
  CHECK_REFUSES((fw::SurvivalData{x, three_times, three_events, {.offset = VectorXd{{1, infinity, 1}}}}),
                "offset in row 2");
  CHECK_REFUSES((fw::Schema{"a", "a"}), "two predictors are named \"a\"");
  CHECK_REFUSES((fw::SurvivalData{x, three_times, three_events}.subset({3})), "row index is 3");
}

TEST_CASE("a stratum, an offset or a label cannot go missing unnoticed") {
  const auto stratified = simulate({.strata = 2});
  const auto with_offset = simulate({.offset = true});
  CHECK_REFUSES(stratified.with_outcome({stratified.outcome().time(), stratified.outcome().event()}), "other strata");
  CHECK_REFUSES(stratified.with_predictors(fw::Predictors(MatrixXd(60, 0))), "lost the stratum");
  CHECK_REFUSES(with_offset.with_predictors(fw::Predictors(MatrixXd(60, 0))), "the offset");
  CHECK_REFUSES(fw::Groups(std::vector<std::string>{"A", ""}), "row 2 is empty");
}

TEST_CASE("a subset of a subset keeps row ids, labels and the time order") {
  const auto data = simulate({.days = 6, .batches = 4, .weights = true});
  const auto part = data.subset({50, 7, 7, 31, 2, 18, 44}).subset({6, 1, 2, 0, 3, 4});
  const fw::Rows original{44, 7, 7, 50, 31, 2};
  for (Index i = 0; i < part.rows(); ++i) {
    CHECK(part.row_ids()[i] == at(original, i));
    CHECK(part.column(2)[i] == data.column("x3")[at(original, i)]);
    CHECK(part.batch().label(i) == data.batch().label(at(original, i)));
    CHECK(part.weight()[i] == data.weight()[at(original, i)]);
  }
  const auto& y = part.outcome();
  CHECK(std::is_sorted(y.order().begin(), y.order().end(), [&](int a, int b) {
    return std::pair{y.time()[a], -y.event()[a]} < std::pair{y.time()[b], -y.event()[b]};
  }));
  CHECK(y.order().sum() == 15);
}

TEST_CASE("the sort is right and stable on ties, signed zeros and values a bit apart") {
  fw::Random random(3);
  for (const Index n : {1, 2, 100, 511, 512, 5000}) {
    const std::array<double, 6> awkward{0.0, -0.0, 1e300, -1e-300, 1, std::nextafter(1.0, 2.0)};
    VectorXd values(n);
    for (double& value : values)
      value = random.below(2) == 0 ? at(awkward, random.below(6)) : 1 + 1e-9 * random.normal();
    VectorXi expected(n);
    std::iota(expected.begin(), expected.end(), 0);
    std::sort(expected.begin(), expected.end(),
              [&](int a, int b) { return values[a] < values[b] || (values[a] == values[b] && a < b); });
    CHECK(fw::detail::stable_order(values) == expected);
  }
}

TEST_CASE("censor_at ends follow-up, and keeps an event at that time") {
  const auto cut = fw::censor_at({MatrixXd(4, 0), VectorXd{{1, 2, 2, 5}}, VectorXi{{0, 1, 0, 1}}}, 2);
  CHECK(cut.outcome().time() == VectorXd{{1, 2, 2, 2}});
  CHECK(cut.outcome().event() == VectorXi{{0, 1, 0, 0}});
  CHECK_REFUSES(fw::censor_at(cut, 1), "no earlier than the first event");
}

TEST_CASE("new rows are matched to a schema by term and level names") {
  const fw::Schema trained(std::vector<fw::Term>{{"stage", {"I", "II", "III"}}, {"age"}});
  const fw::Schema given(std::vector<fw::Term>{{"age"}, {"other"}, {"stage", {"II", "III", "IV"}}});
  const fw::Predictors x(MatrixXd{{60, 9, 0, 0}, {70, 9, 1, 0}, {80, 9, fw::missing, fw::missing}, {90, 9, 0, 1}},
                         given);
  CHECK(gap(fw::conform(x.subset({0, 1}), trained).matrix(), MatrixXd{{1, 0, 60}, {0, 1, 70}}) == 0);
  CHECK(fw::conform(x.subset({2}), trained).incomplete_columns() == fw::Rows{0, 1});
  CHECK_REFUSES(fw::conform(x, trained), "category \"IV\"");
  CHECK_REFUSES(fw::conform(x, {"sex"}), "needs the predictor \"sex\"");
  CHECK_REFUSES(fw::conform(x, {"stage"}), "must be numeric");
}
