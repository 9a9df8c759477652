#include <filesystem>
#include <foldwise/io/output_file.hpp>
#include <foldwise/io/output_folder.hpp>
#include <fstream>
#include <map>
#include <random>
#include <string>

#include "support/checks.hpp"

namespace output_test {

namespace fs = std::filesystem;
using Texts = std::map<std::string, std::string>;

struct Scratch {
  fs::path root = fs::temp_directory_path() / fw::detail::concat("foldwise-test-", std::random_device{}());

  Scratch() { fs::create_directories(root); }
  Scratch(const Scratch&) = delete;
  Scratch& operator=(const Scratch&) = delete;
  ~Scratch() {
    std::error_code ignored;
    fs::remove_all(root, ignored);
  }

  void put(const Texts& files) const {
    for (const auto& [name, text] : files) {
      fs::create_directories((root / name).parent_path());
      std::ofstream(root / name, std::ios::binary) << text;
    }
  }

  [[nodiscard]] Texts visible() const {
    Texts files;
    for (const auto& entry : fs::recursive_directory_iterator(root))
      if (const std::string name = entry.path().lexically_relative(root).generic_string();
          entry.is_regular_file() && !name.starts_with('.'))
        files[name] = fw::detail::read_file(entry.path());
    return files;
  }

  void run(const std::vector<fw::NamedText>& files, const std::vector<fs::path>& inputs = {}) const {
    fw::OutputFolder(root, inputs).write(files);
  }
};

TEST_CASE_FIXTURE(Scratch, "a run replaces all of the earlier run, and none of the user's files") {
  put({{"notes", "mine"}, {"t/test", "mine"}});
  run({{"a", "1"}, {"t/gone", "1"}, {"t/edited", "1"}});
  put({{"t/edited", "mine"}});
  fs::permissions(root / "a", fs::perms::owner_read | fs::perms::owner_write);
  run({{"a", "2"}, {"t/added", "2"}});
  CHECK(visible() == Texts{{"a", "2"}, {"t/added", "2"}, {"notes", "mine"}, {"t/test", "mine"}, {"t/edited", "mine"}});
  CHECK(fs::status(root / "a").permissions() == (fs::perms::owner_read | fs::perms::owner_write));
}

TEST_CASE_FIXTURE(Scratch, "whatever is in the way is refused, before the work and at the commit") {
  run({{"a", "1"}, {"b", "1"}});
  const fw::OutputFolder folder(root);
  folder.check({"a", "t/c"});
  SUBCASE("a user's file") { put({{"t/c", "mine"}}); }
  SUBCASE("an edit that keeps the size") { put({{"a", "7"}}); }
  SUBCASE("a file for a folder") { put({{"t", "mine"}}); }
  SUBCASE("a folder for a file") { put({{"t/c/d", "mine"}}); }
  SUBCASE("a link to a folder") { fs::create_directory_symlink(".", root / "t"); }
  SUBCASE("a link to the same text") {
    fs::remove(root / "a");
    fs::create_symlink("b", root / "a");
  }
  SUBCASE("a damaged record") { put({{".foldwise-files", "mine"}}); }
  const Texts before = visible();
  CHECK(REFUSAL(folder.check({"a", "t/c"})).code == "file_in_the_way");
  CHECK(REFUSAL(folder.write({{"a", "2"}, {"t/c", "2"}})).code == "file_in_the_way");
  CHECK(visible() == before);
  CHECK(!fs::exists(root / ".foldwise-swap"));
}

TEST_CASE_FIXTURE(Scratch, "an input is neither replaced nor removed, under any name") {
  run({{"t/a", "1"}});
  fs::create_symlink("t/a", root / "soft");
  fs::create_hard_link(root / "t/a", root / "hard");
  for (const char* input : {"t/a", "t/../t/a", "soft", "hard"}) {
    CAPTURE(input);
    CHECK(REFUSAL(run({{"t/a", "2"}}, {root / input})).code == "output_is_input");
    CHECK(REFUSAL(run({{"b", "2"}}, {root / input})).code == "output_is_input");
    CHECK(REFUSAL(fw::OutputFile(root / "t/a", {root / input})).code == "output_is_input");
  }
}

TEST_CASE_FIXTURE(Scratch, "no name leads out of the folder, whether it is given or recorded") {
  put({{"outside", "mine"}});
  fw::detail::FileRecord record;
  for (const fs::path& name : {fs::path("../outside"), fs::path("t/../../outside"), root / "outside"}) {
    record.add(name.string(), "mine");
    CHECK(REFUSAL(fw::OutputFolder(root / "in").write({{name.string(), ""}})).code == "bad_value");
  }
  put({{"in/.foldwise-files", record.text()}});
  fw::OutputFolder(root / "in/").write({{"a", "1"}});
  CHECK(visible().at("outside") == "mine");
  CHECK(REFUSAL(fw::OutputFolder(root / "outside")).code == "not_a_folder");
}

TEST_CASE_FIXTURE(Scratch, "a folder takes one run at a time") {
  {
    const fw::OutputFolder first(root);
    for (int attempt = 0; attempt < 2; ++attempt) CHECK(REFUSAL(run({{"a", "2"}})).code == "output_busy");
  }
  CHECK(fs::is_empty(root));
}

TEST_CASE("the record's checksum is CRC-64/XZ, by the catalogue's check value") {
  fw::detail::FileRecord record;
  record.add("a b", "123456789");
  CHECK(record.text().ends_with('\n' + std::to_string(0x995DC9BBDF1939FAULL) + " 9 a b\n"));
}

// That version wrote the folder. The figures were then cut from its page, for their size.
TEST_CASE_FIXTURE(Scratch, "a folder of 0.1.0 is proved by its results.json") {
  fs::copy(FOLDWISE_SOURCE_DIR "/tests/io/results-0.1.0", root, fs::copy_options::recursive);
  const Texts written = visible();
  REQUIRE(written.size() > 5);
  for (const auto& file : written) {
    const std::string& name = file.first;
    const std::string& text = file.second;
    CAPTURE(name);
    put({{name, text + "a note\n"}});
    CHECK(REFUSAL(run({{name, "2"}})).code == "file_in_the_way");
    put({{name, text}});
  }
  std::string model = written.at("model.json");
  ++model.at(model.find("2.129"));
  put({{"model.json", model}});
  CHECK(REFUSAL(run({{"model.json", "2"}})).code == "file_in_the_way");
  put(written);
  std::string ranking = written.at("tables/ranking.csv");
  ++ranking.at(ranking.find("0.38") + 2);
  put({{"tables/ranking.csv", ranking}, {"tables/test.csv", "mine"}});
  run({{"report.html", "2"}});
  CHECK(visible() == Texts{{"report.html", "2"}, {"tables/ranking.csv", ranking}, {"tables/test.csv", "mine"}});
}

TEST_CASE_FIXTURE(Scratch, "one file replaces its own earlier text, or a file whose loss is none") {
  put({{"mine", "mine"}, {"empty", ""}, {"same", "1"}});
  fs::create_symlink("target", root / "link");
  for (const char* text : {"1", "2", "3"})
    for (const char* name : {"fresh", "empty", "same", "link"}) fw::OutputFile(root / name).write(text);
  put({{"fresh", "4"}});
  for (const char* name : {"mine", "fresh"})
    CHECK(REFUSAL(fw::OutputFile(root / name).write("5")).code == "file_in_the_way");
  CHECK(visible() ==
        Texts{{"mine", "mine"}, {"fresh", "4"}, {"empty", "3"}, {"same", "3"}, {"link", "3"}, {"target", "3"}});
  CHECK(REFUSAL(fw::OutputFile(root)).code == "not_a_file");
  CHECK(REFUSAL(fw::OutputFile(root / "absent/a")).code == "cannot_write");
}

}  // namespace output_test
