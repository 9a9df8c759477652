#include "support/fixtures.hpp"

namespace {

using CqState = fw::CqResult::State;

fw::Wells saved_export(const std::string& file, const fw::CqFileOptions& options = {}) {
  return fw::read_cq(FOLDWISE_SOURCE_DIR "/tests/fixtures/exports/" + file, options);
}

fw::CqTable cq_table_of(const std::string& text, const fw::CqFileOptions& options = {}) {
  return fw::CqTable(fw::parse_cq(text, options));
}

/// A plain table with one well for each name.
std::string wells_named(const Names& names) {
  std::string text = "sample,target,cq\n";
  for (const std::string& name : names) text += name + ",G,25\n";
  return text;
}

fw::WellRole role_for_task(const std::string& task) {
  return fw::parse_cq("sample,target,task,cq\nx,G," + task + ",25\n")[0].role;
}

}  // namespace

TEST_CASE("a Cq beside the instrument's call of no amplification is a non-detect") {
  const fw::CqTable cq(saved_export("no-amp-with-cq.csv"));
  CHECK(cq("K02", "GENEA").state == CqState::non_detect);
  CHECK(cq("K01", "GENEA").cq == 29.4);
  CHECK(has(printed(cq), "A4 K02 GENEA (Cq 6.8, No Amp)"));
  for (const char* call : {"NOAMP\na,G,7,Y\nb,G,25,N", "amp_status\na,G,7,NO_AMP\nb,G,25,AMP",
                           "Call\na,G,0,Negative\nb,G,25,Positive", "Call\na,G,999,Fail\nb,G,25,Pass"}) {
    INFO(std::string(call));
    const fw::CqTable called = cq_table_of(std::string("sample,target,cq,") + call + '\n');
    CHECK(called("a", "G").state == CqState::non_detect);
    CHECK(called("b", "G").cq == 25);
  }
  CHECK(cq_table_of("sample,target,cq,status\na,G,25,negative\n")("a", "G").cq == 25);
  CHECK(REFUSAL(fw::parse_cq("sample,target,cq,NOAMP\na,G,25,perhaps\n")).code == "bad_flag");
}

TEST_CASE("an uncertain Cq is left out unless it is asked for, and a late one is used; both are listed") {
  const fw::Table map = fw::parse_table("well,target\nA1,IL6\nA2,IL6\nA3,IL6\n");
  const fw::CqTable cq(saved_export("lightcycler-status.txt", {.plate_map = map}));
  CHECK((cq("p1", "IL6").cq == 24.5 && cq("p2", "IL6").cq == 35));
  CHECK(cq("p3", "IL6").state == CqState::not_run);
  REQUIRE(cq.remarks().size() == 2);
  CHECK((has(cq.remarks()[0], "p3") && has(cq.remarks()[1], "p2")));
  CHECK(
      fw::CqTable(saved_export("lightcycler-status.txt", {.plate_map = map, .keep_uncertain = true}))("p3", "IL6").cq ==
      9.8);
  for (const char* call : {"Amp Status\na,G,9,Inconclusive", "Call\na,G,9,Fail", "Amp Status,NOAMP\na,G,9,Amp,Y",
                           "Flag\na,G,9,Excluded", "Omit\na,G,9,Excluded"}) {
    INFO(std::string(call));
    CHECK(cq_table_of(std::string("sample,target,cq,") + call + "\na,G,25\n")("a", "G").cq == 25);
  }
}

TEST_CASE("tasks mark controls and standards in any spelling") {
  using Role = fw::WellRole;
  CHECK(fw::CqTable(saved_export("control-tasks.csv")).samples() == Names{"p1"});
  const fw::Wells wells = saved_export("sample-type-column.csv");
  const fw::CqTable cq(wells);
  CHECK(cq.samples() == Names{"K01", "K02"});
  CHECK(cq("K01", "GENEA").cq == near(24.2, 1e-15));
  CHECK(cq("K02", "GENEA").cq == near(26.1, 1e-15));
  CHECK(wells.count(Role::standard) == 3);
  REQUIRE(cq.unexpected().size() == 1);
  CHECK(cq.unexpected()[0].cq == 33.5);

  for (const char* task : {"NEGATIVE_CONTROL", "Neg. Ctrl-02", "Target Negative", "BlockedIPC", "No RT", "-RT", "nac"})
    CHECK_MESSAGE(role_for_task(task) == Role::negative_control, std::string(task));
  for (const char* task : {"POSITIVE_CONTROL", "PositiveControl", "pos"})
    CHECK_MESSAGE(role_for_task(task) == Role::positive_control, std::string(task));
  for (const char* task : {"", "Unkn-07", "Ref Unknown", "Target PosCalibrator", "Endogenous Control", "Target", "+RT"})
    CHECK_MESSAGE(role_for_task(task) == Role::sample, std::string(task));
  CHECK(role_for_task("Ref Standard") == Role::standard);
  CHECK(cq_table_of("sample,target,task,sample type,cq\na,G,Target,Unknown,25\nb,G,Target,Standard,20\n").samples() ==
        Names{"a"});
}

TEST_CASE("an unknown task is no sample, and is listed") {
  const std::string text = "sample,target,task,cq\na,G,Unknown,25\nb,G,Spike-1,20\n";
  CHECK(cq_table_of(text).samples() == Names{"a"});
  CHECK(has(printed(cq_table_of(text)), "\"Spike-1\" (b)"));
  CHECK(cq_table_of(text, {.as_samples = {"spike"}}).samples() == Names{"a", "b"});
  CHECK(cq_table_of(text, {.as_controls = {"Spike"}}).unexpected().size() == 1);
  CHECK(REFUSAL(cq_table_of("sample,target,type,cq\na,G,plasma,25\nb,G,NTC,ND\n")).code == "unknown_task");
  CHECK(cq_table_of("sample,target,type,cq\na,G,tumour,25\nb,G,negative,26\n").samples() == Names{"a", "b"});
  const std::string cfx = "Well,Fluor,Target,Content,Sample,Cq\nA1,SYBR,G,Probe-01,a,25\nA2,SYBR,G,NTC,,\n";
  CHECK(cq_table_of(cfx).samples() == Names{"a"});
  CHECK(cq_table_of(cfx + "A3,SYBR,G,Unkn,b,25\n").samples() == Names{"b"});
}

TEST_CASE("controls that only their names mark stay out of the table, and out of geNorm") {
  const fw::CqTable cq(saved_export("no-rt-named-control.csv"));
  REQUIRE(cq.samples() == Names{"K01", "K02", "K03", "K04", "K05", "K06"});
  const std::string ranking = printed(fw::NormaliseCq{.references = cq.targets()}.rank(cq.data()));
  CHECK((has(ranking, "0.314") && has(ranking, "0.324") && has(ranking, "0.592")));

  for (const char* name : {"-RT", "-RT 2", "K01 -RT", "K01_-RT", "K01 (\u2212RT)", "K01-RT", "K01 RT-", "K01_noRT",
                           "No-RT control", "NTC IL6", "H20", "Neg Ctrl", "positive control", "Std 3"})
    CHECK_MESSAGE(cq_table_of(wells_named({"K01", name})).samples() == Names{"K01"}, std::string(name));
  for (const char* name :
       {"RT-1", "RT112", "K01 +RT", "K02-RT", "K01 post-RT", "PC3", "NC", "Control", "si-NTC", "Norton"})
    CHECK_MESSAGE(cq_table_of(wells_named({"K01", name})).samples().size() == 2, std::string(name));
  CHECK(cq_table_of(wells_named({"K01", "Std 3"}), {.as_samples = {"Std 3"}}).samples().size() == 2);
  CHECK(cq_table_of(wells_named({"K01", "NC"}), {.as_controls = {"NC"}}).samples().size() == 1);
}

TEST_CASE("a patient named H20 is not taken for water") {
  CHECK(cq_table_of(wells_named({"H19", "H20", "H21", "H2O"})).samples() == Names{"H19", "H20", "H21"});
  const std::string sparse = wells_named({"H7", "H20"});
  CHECK(REFUSAL(cq_table_of(sparse)).code == "ambiguous_control");
  CHECK(cq_table_of(sparse, {.as_samples = {"H20"}}).samples() == Names{"H20", "H7"});
  CHECK(cq_table_of(sparse, {.as_controls = {"H20"}}).samples() == Names{"H7"});
  fw::Wells plates = fw::parse_cq(wells_named({"H19"}), {}, "first");
  plates.add(fw::parse_cq(wells_named({"H20"}), {}, "second"));
  CHECK(REFUSAL(fw::CqTable(plates)).code == "ambiguous_control");
}

TEST_CASE("a column that marks wells without reverse transcription makes controls of them") {
  for (const char* file : {"minus-rt-column.csv", "target-id-header.csv"}) {
    const fw::CqTable cq(saved_export(file));
    CHECK(cq("K01", "GENEA").cq == near(22.1, 1e-15));
    CHECK(cq("K02", "GENEA").cq == near(25.1, 1e-15));
    REQUIRE(cq.unexpected().size() == 1);
    CHECK(cq.unexpected()[0].sample == "K01");
  }
  CHECK(cq_table_of("sample,target,RT,cq\na,G,+,22\na,G,-,34\n")("a", "G").cq == 22);
  CHECK(cq_table_of("well,cq\nA1,22\nA2,34\n",
                    {.plate_map = fw::parse_table("well,sample,target,prep\nA1,a,G,+RT\nA2,a,G,-RT\n")})("a", "G")
            .cq == 22);
  CHECK(cq_table_of("sample,target,therapy,cq\na,G,RT,22\nb,G,no RT,24\n").samples() == Names{"a", "b"});
}

TEST_CASE("biological sets of one sample are samples of their own") {
  const fw::CqTable cq(saved_export("cfx-biological-set.csv"));
  CHECK(cq("K01 Before", "GENEA").cq == near(24.05, 1e-15));
  CHECK(cq("K01 After", "GENEA").cq == near(27.05, 1e-15));
  CHECK(cq("K02 Before", "GENEA").cq == near(25.05, 1e-15));
  CHECK(cq("K02 After", "GENEA").cq == near(25.35, 1e-15));
  CHECK(fw::CqTable(saved_export("cfx-biological-set.csv", {.pool = {"Biological Set Name"}})).samples() ==
        Names{"K01", "K02"});
  CHECK(cq_table_of("sample,target,treatment,cq\na,G,drug,22\nb,G,none,24\n").samples() == Names{"a", "b"});
  fw::Wells plates = fw::parse_cq("sample,target,visit,cq\na,G,1,22\n", {}, "first");
  plates.add(fw::parse_cq("sample,target,visit,cq\na,G,2,22.5\n", {}, "second"));
  CHECK(fw::CqTable(plates).samples() == Names{"a 1", "a 2"});
  CHECK(REFUSAL(cq_table_of("sample,target,visit,cq\na,G,1,22\na,G,2,23\na 1,G,,30\n")).code == "similar_names");
}

TEST_CASE("wells that any other column tells apart are not averaged unremarked") {
  const std::string head = "sample,target,hours,replicate,Tm,cq\na,G,0,1,80.1,22\na,G,0,2,80.3,22.5\n";
  const std::string apart = head + "a,G,24,1,80.2,26\n";
  const fw::Cause cause = REFUSAL(cq_table_of(apart));
  CHECK((cause.code == "not_replicates" && cause.term == "hours" && cause.line == 4));
  CHECK(cq_table_of(apart, {.split_by = {"Hours"}})("a 0", "G").cq == 22.25);
  CHECK(cq_table_of(apart, {.pool = {"hours"}})("a", "G").cq == 23.5);
  CHECK(REFUSAL(cq_table_of(apart, {.split_by = {"days"}})).code == "no_such_column");
  CHECK(has(printed(cq_table_of(head + "a,G,24,1,80.2,22.4\n")), ": hours."));
  CHECK(cq_table_of(head + "a,G,0,3,75.9,26\n").remarks().empty());
}

TEST_CASE("a dye stands for a target only where its wells agree") {
  CHECK(REFUSAL(fw::CqTable(saved_export("cfx-no-target-two-genes.csv"))).code == "no_target");
  const fw::CqTable cq(saved_export("cfx-no-target-two-genes.csv",
                                    {.plate_map = fw::parse_table("well,target\nA1,R\nA2,R\nB1,G\nB2,G\n")}));
  CHECK(cq("K01", "R").cq == near(18.05, 1e-15));
  CHECK(cq("K01", "G").cq == near(28.05, 1e-15));
  const fw::CqTable probes = cq_table_of("Well,Fluor,Target,Content,Sample,Cq\nA1,FAM,,Unkn,a,24\nA1,HEX,,Unkn,a,18\n");
  CHECK(probes.targets() == Names{"FAM", "HEX"});
  CHECK(probes.remarks().size() == 1);
}

TEST_CASE("other instruments' headers give the same well") {
  for (const char* text :
       {"Position,SampleName,GeneName,CrossingPoint\nA1,a,G,24.5\n", "Pos,Name,Ct SYBR,Target SYBR\nA1,a,24.5,G\n",
        "Well,Sample.Name,Assay Name,Assay Role,Cq\nA1,a,G,Unknown,24.5\nA2,b,G,NTC,30\n"}) {
    INFO(std::string(text));
    const fw::CqTable cq = cq_table_of(text);
    CHECK((cq.samples() == Names{"a"} && cq("a", "G").cq == 24.5));
  }
  CHECK(REFUSAL(fw::parse_cq("Pos,Name,Ct FAM,Ct VIC\nA1,a,24,18\n")).code == "duplicate_name");
  CHECK(fw::parse_cq("Well,Sample,Sample Type,Target,Target Type,Dye,Cq\nA1,a,unkn,G,toi,SYBR,-1.0\n")[0].non_detect);
  CHECK(REFUSAL(fw::parse_cq("sample,target,cq\na,G,-1\n")).code == "bad_cq");
}

TEST_CASE("the one count of non-detects that is printed is the table's") {
  const fw::Wells wells = fw::parse_cq("sample,target,cq\na,G,ND\na,G,ND\nb,G,41\nc,G,30\nc,G,ND\nNTC,G,ND\n");
  const fw::CqTable cq(wells);
  CHECK((wells.non_detect_count() == 4 && cq.non_detect_count() == 2));
  CHECK(!has(printed(wells), "non-detect"));
  CHECK(has(printed(cq), "; 2 non-detects\n"));
}
