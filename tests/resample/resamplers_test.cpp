#include <map>
#include <set>

#include "support/simulate.hpp"

namespace {

using Splits = std::vector<fw::Split>;

/// Subjects have one to three rows, and some span two batches.
fw::SurvivalData with_subjects() {
  const auto base = simulate({.rows = 120});
  std::vector<int> subject;
  std::vector<int> batch;
  for (int i = 0; i < 120; ++i) {
    subject.push_back(i / 6 * 3 + std::min(i % 6, 3) / 2 + (i % 6 > 2 ? 1 : 0));
    batch.push_back(i / 5);
  }
  return {
      base.predictors().matrix(), base.outcome().time(), base.outcome().event(), {.batch = batch, .subject = subject}};
}

/// Each repeat holds out every row once, and never parts rows that share a label.
void check_partition(const Splits& splits, Index rows, const std::vector<fw::Groups>& whole) {
  std::map<int, fw::Rows> fold_of_row;
  for (Index s = 0; s < std::ssize(splits); ++s) {
    fw::Rows& folds = fold_of_row.try_emplace(at(splits, s).repeat, rows, -1).first->second;
    CHECK_FALSE(at(splits, s).test.empty());
    for (const Index row : at(splits, s).test) CHECK(std::exchange(at(folds, row), s) == -1);
  }
  for (const auto& [repeat, folds] : fold_of_row) {
    CHECK(std::count(folds.begin(), folds.end(), -1) == 0);
    for (const fw::Groups& groups : whole)
      for (const fw::Rows& members : groups.members())
        for (const Index row : members) CHECK(at(folds, row) == at(folds, members.front()));
  }
}

template <class Count>
Index range_over_folds(const Splits& splits, const Count& count) {
  std::set<Index> counts;
  for (const fw::Split& split : splits) counts.insert(count(split.test));
  return *counts.rbegin() - *counts.begin();
}

std::size_t distinct_partitions(const Splits& splits) {
  std::map<int, std::set<fw::Rows>> by_repeat;
  for (const fw::Split& split : splits) by_repeat[split.repeat].insert(split.test);
  std::set<std::set<fw::Rows>> partitions;
  for (const auto& entry : by_repeat) partitions.insert(entry.second);
  return partitions.size();
}

Index size_of(const fw::Rows& rows) { return std::ssize(rows); }

}  // namespace

TEST_CASE("every resampler partitions the rows and keeps subjects and batches whole") {
  const auto data = with_subjects();
  check_partition(fw::KFold{.folds = 7, .repeats = 3}.splits(data), 120, {data.subject()});
  check_partition(fw::StratifiedKFold{.folds = 7, .repeats = 3}.splits(data), 120, {data.subject()});
  check_partition(fw::LeaveOneOut{}.splits(data), 120, {data.subject()});
  check_partition(fw::BatchKFold{.folds = 4, .repeats = 3}.splits(data), 120, {data.subject(), data.batch()});
  check_partition(fw::LeaveOneBatchOut{}.splits(data), 120, {data.subject(), data.batch()});
  CHECK(fw::LeaveOneOut{}.splits(data).size() == 60);
  CHECK(fw::LeaveOneBatchOut{}.splits(simulate({.batches = 6})).size() == 6);
}

TEST_CASE("copies of a row stay together") {
  const auto copies = simulate({}).subset({5, 9, 5, 1, 2, 9, 3, 5, 4, 7});
  check_partition(fw::KFold{.folds = 3, .repeats = 10}.splits(copies), 10, {copies.row_ids()});
}

TEST_CASE("folds are even in size, and stratified ones in events too") {
  const auto data = simulate({.rows = 103});
  const auto events = [&](const fw::Rows& rows) { return data.outcome().subset(rows).event_count(); };
  const Splits stratified = fw::StratifiedKFold{.repeats = 10}.splits(data);
  CHECK(range_over_folds(stratified, size_of) == 1);
  CHECK(range_over_folds(stratified, events) <= 1);
  CHECK(range_over_folds(fw::KFold{.repeats = 10}.splits(data), size_of) == 1);
  CHECK(range_over_folds(fw::KFold{.repeats = 10}.splits(data), events) > 3);
  CHECK(distinct_partitions(stratified) == 10);
}

TEST_CASE("batch folds are balanced, and differ for as long as they can") {
  // Six plates of ten, three with 8 events and three with 2: the even folds pair one of each, in 3! ways.
  std::vector<int> plate;
  VectorXi event(60);
  for (int i = 0; i < 60; ++i) {
    plate.push_back(i / 10);
    event[i] = i % 10 < (i < 30 ? 8 : 2) ? 1 : 0;
  }
  const fw::SurvivalData data{MatrixXd(60, 0), VectorXd::Ones(60), event, {.batch = plate}};
  const Splits few = fw::BatchKFold{.folds = 3, .repeats = 4}.splits(data);
  CHECK(range_over_folds(few, [&](const fw::Rows& rows) { return data.outcome().subset(rows).event_count(); }) == 0);
  CHECK(distinct_partitions(few) == 4);
  CHECK(distinct_partitions(fw::BatchKFold{.folds = 3, .repeats = 10}.splits(data)) == 10);
  check_partition(fw::BatchKFold{.folds = 6, .repeats = 3}.splits(data), 60, {data.batch()});

  const Splits many = fw::BatchKFold{.repeats = 20}.splits(simulate({.rows = 400, .batches = 30}));
  CHECK(distinct_partitions(many) == 20);
  CHECK(range_over_folds(many, size_of) < 13);  // less than one average batch
}

TEST_CASE("folds depend on the option's seed and the context's, and on nothing else") {
  const auto data = simulate({.batches = 12});
  CHECK(fw::BatchKFold{.seed = 3}.splits(data) == fw::BatchKFold{.seed = 3}.splits(data));
  CHECK(fw::KFold{.seed = 3}.splits(data) != fw::KFold{.seed = 4}.splits(data));
  CHECK(fw::KFold{}.splits(data) != fw::KFold{}.splits(data.with_context({.seed = 1})));
  CHECK(fw::KFold{.repeats = 3}.splits(data).front() == fw::KFold{}.splits(data).front());
}

TEST_CASE("given folds take any labels") {
  const Splits splits = fw::GivenFolds{{{7, -1, 7, -1}, {0, 0, 1, 1}}}.splits(simulate({}).subset({0, 1, 2, 3}));
  CHECK(splits ==
        Splits{{.test = {1, 3}}, {.test = {0, 2}}, {.test = {0, 1}, .repeat = 1}, {.test = {2, 3}, .repeat = 1}});
  CHECK(splits[0].training_rows(4) == fw::Rows{0, 2});
}

TEST_CASE("impossible folds are refused with the remedy") {
  const auto data = simulate({.batches = 3});
  CHECK_REFUSES(fw::BatchKFold{}.splits(data), "folds is 5 but the data have only 3 batches; use at most 3");
  CHECK_REFUSES(fw::BatchKFold{}.splits(simulate({})), "no batches");
  CHECK_REFUSES(fw::LeaveOneBatchOut{}.splits(simulate({.batches = 1})), "1 batch");
  CHECK_REFUSES(fw::KFold{.folds = 61}.splits(data), "only 60 rows");
  CHECK_REFUSES(fw::KFold{.folds = 1}.splits(data), "folds is 1");
  CHECK_REFUSES(fw::StratifiedKFold{.repeats = 0}.splits(data), "repeats is 0");
  CHECK_REFUSES((fw::GivenFolds{{{1, 2}}}.splits(data)), "2 values for 60 rows");
  std::vector<int> alternate(120);
  for (int i = 0; i < 120; ++i) at(alternate, i) = i % 2;
  CHECK_REFUSES(fw::cross_validate(with_subjects(), fw::Cox{}, fw::GivenFolds{{alternate}}),
                "both trains and tests on subject");
}
