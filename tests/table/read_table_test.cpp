#include <string>

#include "support/checks.hpp"

namespace {

void check_cohort(const std::string& text, const fw::TableOptions& options = {}) {
  CAPTURE(text);
  const auto data = fw::survival_data(fw::parse_table(text, options), {.time = "time", .event = "event"});
  CHECK(data.outcome().time() == VectorXd{{1200, 2.5, 30}});
  CHECK(data.outcome().event() == VectorXi{{1, 0, 1}});
  REQUIRE(data.schema().terms() == std::vector<fw::Term>{{"g\xC3\xA8ne"}, {"sex", {"f", "m"}}});
  CHECK(data.column(0).head(2) == VectorXd{{-0.25, 1e-3}});
  CHECK(std::isnan(data.column(0)[2]));
  CHECK(data.column(1) == VectorXd{{1, 0, 0}});
}

}  // namespace

TEST_CASE("a table as people save it gives the same data as a clean one") {
  const std::string gene = "g\xC3\xA8ne";
  const std::string header = "time,event," + gene + ",sex";
  check_cohort(header + "\n1200,1,-0.25,m\n2.5,0,0.001,f\n30,1,,f\n");
  check_cohort("\xEF\xBB\xBF" + header + "\r\n1200,TRUE,-.25,m\r\n2.5,false,1E-3,f\r\n30,True,NA,f");
  check_cohort(header +
               "\r1200,yes,\xE2\x88\x92"
               "0.25,m\r\r2.5,No,+0.001,f\r30,1.0,#N/A,f\r");
  check_cohort("sep=;\nTIME;Event;" + gene + ";sex\n1200;1;-0,25;m\n2,5;0;0,001;f\n30;1;.;f\n");
  check_cohort("time\tevent\t" + gene + "\tsex\n1200\t1\t-0,25\tm\n2,5\t0\t0,001\tf\n30\t1\t\tf\n");
  check_cohort(header + "\n1200,1,\"-0,25\",m\n\"2,5\",0,\"0,001\",f\n30,1,n/a,f\n");
  check_cohort("Study 7,,,,,\nExported,today,,,,\n,,,,,\n" + header +
               ",,\n1200,1,-0.25,m,,\n,,,,,\n2.5,0,0.001,f,,\n30,1,,f,,\n\n");
  check_cohort("# time, event, a gene, sex\n" + header + "\n1200,1,-0.25,m\n2.5,0,0.001,f\n30,1,,f\n");
  check_cohort(" time , \"event\" ," + gene + ",sex\n \"1200\",1 , -0.25\xC2\xA0,m \n2.5, 0,0.001, \"f\"\n30,1, ,f\n");
  check_cohort("\"\"," + header + "\n\"1\",1200,1,-0.25,m\n\"2\",2.5,0,0.001,f\n\"3\",30,1,NA,f\n");
  check_cohort(header + "\n\"a\",1200,1,-0.25,m\n\"b\",2.5,0,0.001,f\n\"c\",30,1,NA,f\n");
  check_cohort(header + "\n\"1,200\",1,-0.25,m\n2.5,0,0.001,f\n30,1,,f\n", {.decimal = '.'});
  check_cohort("time;event;" + gene + ";sex\n1.200;1;-0,25;m\n2,5;0;0,001;f\n30;1;;f\n", {.decimal = ','});
}

TEST_CASE("quoted cells hold delimiters, quotes and line breaks, and lines are still counted") {
  const auto table = fw::parse_table("a,b\n\"x,\"\"y\"\"\r\nz\",5\" wide\n\n\"\",2\n");
  CHECK(table.text(0, 0) == "x,\"y\"\r\nz");
  CHECK(table.text(0, 1) == "5\" wide");
  CHECK(table.is_missing(1, 0));
  CHECK(table.line(1) == 5);
}

TEST_CASE("an ambiguous number is never guessed") {
  CHECK_REFUSES(fw::parse_table("a,b\n\"1,234\",2\n").numbers("a"), "`decimal`");
  CHECK_REFUSES(fw::parse_table("a;b\n1.234;2\n").numbers("a"), "`decimal`");
  CHECK_REFUSES(fw::parse_table("a;b\n1,234;2\n").numbers("a"), "`decimal`");
  CHECK_REFUSES(fw::parse_table("a;b\n1.234;2,5\n").numbers("a"), "line 2, column \"a\": \"1.234\"");
  CHECK_REFUSES(fw::parse_table("a,b\n1.5,2.5\n\"1,5\",2\n").numbers("a"), "line 3");
  CHECK(fw::parse_table("a;b\n1,234;2,5\n").numbers("a")[0] == 1.234);
  CHECK(fw::parse_table("a;b;c\n1.234;2.5;0.1\n").numbers("a")[0] == 1.234);
  CHECK_REFUSES(fw::parse_table("a;month\n1.234;03.2019\n").numbers("a"), "`decimal`");
  CHECK_REFUSES(fw::parse_table("a,drugs\n\"1,234\",\"1,2\"\n").numbers("a"), "`decimal`");
  CHECK(fw::parse_table("a,b\n1.234,2\n").numbers("a")[0] == 1.234);
}

TEST_CASE("a broken file is refused with its cause") {
  CHECK_REFUSES(fw::parse_table(""), "is empty");
  CHECK_REFUSES(fw::parse_table("a,b\n"), "no rows");
  CHECK_REFUSES(fw::parse_table("a,b,c\n1,2,3\n4,5"), "line 3 has 2 cells but the header on line 1 has 3");
  CHECK_REFUSES(fw::parse_table("a,b,c\n1,2,3\n4,5,6,7\n"), "line 3 has 4 cells");
  CHECK_REFUSES(fw::parse_table("a,b,c\n1,2,3,4\n4,5,6,7\n"), "line 2 has 4 cells");
  CHECK_REFUSES(fw::parse_table("a,b\n1,\"2\n3,4\n"), "line 2: a quoted cell");
  CHECK_REFUSES(fw::parse_table("a,b\n\"x,2\n\"y\",4\n"), "line 2: a quoted cell");
  CHECK_REFUSES(fw::parse_table("a,note\n1,as before\n2,\"\n3,\"\n"), "line 3: a quoted cell");
  CHECK_REFUSES(fw::parse_table("a,b,a\n1,2,3\n"), "two columns are named \"a\"");
  CHECK_REFUSES(fw::parse_table("a,,c\n1,2,3\n"), "column 2 holds values but has no name");
  CHECK_REFUSES(fw::parse_table("PK\x03\x04 sheet"), "save the sheet as CSV");
  CHECK_REFUSES(fw::parse_table(std::string("\xFF\xFEx\0,\0y\0", 8)), "UTF-16");
  CHECK_REFUSES(fw::read_table(FOLDWISE_SOURCE_DIR), "cannot open");
}

TEST_CASE("random text either reads as a table or is refused") {
  const std::string alphabet = "a1,,;\t\"\" \n\r.";
  fw::Random random(8);
  int read = 0;
  int refused = 0;
  for (int trial = 0; trial < 5000; ++trial) {
    std::string text;
    for (Index k = random.below(14); k > 0; --k) text += at(alphabet, random.below(std::ssize(alphabet)));
    try {
      const auto table = fw::parse_table(text);
      for (Index j = 0; j < table.columns(); ++j) CHECK(table.text(table.rows() - 1, j).size() < text.size());
      ++read;
    } catch (const fw::InputError&) {
      ++refused;
    }
  }
  CHECK(read > 100);
  CHECK(refused > 100);
}
