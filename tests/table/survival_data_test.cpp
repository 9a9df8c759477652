#include <string>

#include "support/checks.hpp"

namespace {

fw::SurvivalData from(const std::string& rows, fw::SurvivalColumns columns = {}, const std::string& header = "t,e,x") {
  columns.time = "t";
  columns.event = "e";
  return fw::survival_data(fw::parse_table(header + "\n" + rows, {}, "c.csv"), columns);
}

}  // namespace

TEST_CASE("bad cells are refused with the place, the value and the remedy") {
  CHECK_REFUSES(from("1,1,2\n", {.batch = "plate"}), "c.csv has no column \"plate\"; its columns are t, e, x");
  CHECK_REFUSES(from("1,1,2\n", {.ignore = {"y"}}), "no column \"y\"");
  CHECK_REFUSES(from("1,1,2\n", {.batch = "t"}), "both the time and the batch");
  CHECK_REFUSES(from("1,1,2\n2,0,high\n3,1,4\n"), "c.csv, line 3, column \"x\": \"high\" is not a number; correct it");
  CHECK_REFUSES(from("1,1,a\n2,0,3\n3,1,a\n"), "line 3, column \"x\": \"3\" is a number in a column of text");
  CHECK_REFUSES(from("1,1,2\n2,0,-Inf\n"), "line 3, column \"x\": \"-Inf\" is infinite");
  CHECK_REFUSES(from("1,1,2\n2,0,1e999\n"), "\"1e999\" is infinite");
  CHECK_REFUSES(from("1,1,2\n-2,0,3\n"), "line 3, column \"t\": \"-2\" is a negative time");
  CHECK_REFUSES(from("1,1,2\n2024-01-05,0,3\n"), "\"2024-01-05\" is a date");
  CHECK_REFUSES(from("1,0,2\n2,0,3\n"), "column \"e\" has no events");
  CHECK_REFUSES(from("1,1,2\n2,0,0\n", {.weight = "x"}), "line 3, column \"x\": \"0\" is not a positive weight");
  CHECK_REFUSES(from("1,1,Male\n2,0,male\n"), "differs only in letter case from \"Male\" on line 2");
}

TEST_CASE("event codes that could mean either are refused until they are explained") {
  const std::string one_two = "1,1,5\n2,2,6\n";
  const std::string words = "1,Dead,5\n2,alive,6\n3,lost,7\n4,dead,7\n";
  CHECK_REFUSES(from(one_two), "line 3, column \"e\": \"2\" is an ambiguous event code; the column holds 1, 2");
  CHECK_REFUSES(from(words), "`event_values`");
  CHECK_REFUSES(from(words, {.event_values = {"dead"}}), "`censored_values`");
  CHECK_REFUSES(from(words, {.event_values = {"died"}}), "never holds the event value \"died\"");
  CHECK(from(one_two, {.event_values = {"2"}}).outcome().event() == VectorXi{{0, 1}});
  CHECK(from(words, {.event_values = {"dead"}, .censored_values = {"alive", "lost"}}).outcome().event() ==
        VectorXi{{1, 0, 0, 1}});
}

TEST_CASE("a row with no outcome or batch is dropped only on request, and then reported") {
  const auto table = fw::parse_table("t,e,plate,x\n1,1,A,\n,1,A,2\n3,NA,B,3\n4,0,,4\n5,0,B,5\n");
  fw::SurvivalColumns columns{.time = "t", .event = "e", .batch = "plate"};
  CHECK_REFUSES(fw::survival_data(table, columns), "line 3, column \"t\": the time is missing, and 3 of 5 rows");
  CHECK_REFUSES(fw::survival_data(table, columns), "`drop_incomplete`");
  columns.drop_incomplete = true;
  const auto data = fw::survival_data(table, columns);
  CHECK(data.outcome().time() == VectorXd{{1, 5}});
  CHECK(printed(data) == "2 rows, 1 event, 1 predictor, 2 batches\n");
  CHECK(fw::describe_input(table, columns, data) ==
        "Dropped 3 incomplete rows: lines 3, 4, 5.\nMissing values, to be imputed inside the folds: x.\n");
}

TEST_CASE("a category that only one row has is pointed out") {
  const auto table = fw::parse_table("t,e,sex\n1,1,m\n2,1,m.\n3,1,f\n4,1,m\n5,1,f\n6,1,f\n");
  const fw::SurvivalColumns columns{.time = "t", .event = "e"};
  CHECK(fw::describe_input(table, columns, fw::survival_data(table, columns)) ==
        "Categories with a single row, so check their spelling: sex=\"m.\".\n");
}

TEST_CASE("identifiers are not taken for predictors") {
  const std::string named = "1,1,P1\n2,0,P2\n3,1,P3\n";
  CHECK_REFUSES(from(named), "holds 3 different texts");
  CHECK_REFUSES(from("1,1,101\n2,0,102\n3,1,103\n", {}, "t,e,Patient_ID"), "looks like an identifier");
  CHECK_REFUSES(from("1,1,7\n1,1,7\n3,1,8\n3,1,8\n", {}, "t,e,patient"), "`subject`");
  std::string numbered;
  for (int i = 1; i <= 12; ++i) numbered += std::to_string(i) + ",5,1\n";
  CHECK_REFUSES(from(numbered, {}, "nr,t,e"), "\"nr\" looks like an identifier");
  CHECK(from(named, {.ignore = {"X"}}).columns() == 0);
  CHECK(from(named, {.subject = "x"}).subject().label(2) == "P3");
}

TEST_CASE("a null genotype is a category, and a tick or nothing is ambiguous") {
  CHECK(from("1,1,null\n2,0,present\n3,1,NULL\n").schema().term(0).levels ==
        std::vector<std::string>{"null", "present"});
  CHECK_REFUSES(from("1,1,yes\n2,0,\n"), "line 3, column \"x\" is empty, and the column's only value is \"yes\"");
}

TEST_CASE("a declared category is one term, whatever its cells hold") {
  const auto data = from("1,1,2\n2,0,3a\n3,1,1\n4,1,2\n", {.categorical = {"x"}});
  CHECK(data.schema().terms() == std::vector<fw::Term>{{"x", {"1", "2", "3a"}}});
  CHECK(data.schema().column_name(1) == "x=3a");
  CHECK(gap(data.predictors().matrix(), MatrixXd{{1, 0}, {0, 1}, {0, 0}, {1, 0}}) == 0);
}
