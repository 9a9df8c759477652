#include "support/checks.hpp"

TEST_CASE("an error says where it arose, and which options would settle it") {
  const fw::Table table = fw::parse_table("A title\ntime,event\n3,1\n-2,0\n");
  const fw::Cause cause = REFUSAL(fw::survival_data(table, {.time = "time", .event = "event"}));
  CHECK(cause.term == "time");
  CHECK(cause.row == 2);
  CHECK(cause.line == 4);

  const fw::InputError error({"example"}, "ignore it (`ignore`), or name the `subject`; `ignore` is quicker");
  CHECK(error.code() == "example");
  CHECK(error.options() == std::vector<std::string>{"ignore", "subject"});
}

TEST_CASE("a front end spells the options that it knows, and other text stays as it is") {
  const fw::Spelling spelling = [](const std::string& option) { return option == "keep" ? "--keep" : ""; };
  CHECK(fw::respell("`keep` or `other`, in \"`My col`\", `` and `", spelling) ==
        "--keep or `other`, in \"`My col`\", `` and `");
  CHECK(fw::respell("`keep`", nullptr) == "`keep`");
}
