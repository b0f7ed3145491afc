// The defaults that keep a run's rows true, as the command shows them.

#include <csignal>
#include <filesystem>
#include <string>

#include <fmt/format.h>
#include <nlohmann/json.hpp>

#include "stored_runs.hpp"
#include "support/test_data.hpp"

namespace komet::test {
namespace {

using testing::AllOf;
using testing::HasSubstr;
using testing::Not;

using Defaults = StoredRuns;

TEST_F(Defaults, NeedHalfOfTheSamplesInCommon) {
  shell_.folder.write("calls.csv", "id,a,b,c,d,e,f\nx,2,0,1,1,0,0\ny,2,0,1,NA,NA,NA\nz,NA,NA,2,0,0,1\n");
  const Result result = shell_.run("komet ccc calls.csv");
  EXPECT_EQ(rows_of(result.out).size(), 8);
  EXPECT_THAT(result.error, HasSubstr("1 undefined (they share fewer than 3 samples; see --min-shared)"));
  EXPECT_EQ(rows_of(shell_.output("komet ccc calls.csv --min-shared 1")).size(), 12);
}

TEST_F(Defaults, RefuseAThresholdOutOfReachWithAdviceThatWorks) {
  shell_.output("komet generate expression --vectors 60 --samples 40 -q");
  EXPECT_THAT(shell_.expect_failure("komet duo expression.npy --threshold 0.7 -o run.komet", 2, "0.694"),
              HasSubstr("--middle missing"));
  EXPECT_EQ(stored_bytes(), -1);
  for (const char* options :
       {"--threshold 0.69", "--threshold 0.7 --middle missing", "--threshold 0.7 --quantile 0.4"})
    EXPECT_GT(rows_of(shell_.output(fmt::format("komet duo expression.npy {}", options))).size(), 0)
        << options;
  shell_.output("komet generate expression --vectors 60 --samples 40 --missing 0.3 -o gaps -q");
  EXPECT_THAT(shell_.run("komet duo gaps/expression.npy --threshold 1.2 -q").error,
              HasSubstr("identical vectors have 0.694"));
  shell_.expect_failure("komet ps expression.npy --threshold 1", 2, "equal vectors");
  shell_.expect_failure("komet ccc example.bed --way 3 --threshold 0.9", 2, "triples are lower");
  EXPECT_EQ(rows_of(shell_.output("komet ccc example.bed --threshold 9 --histogram h.tsv")).size(), 0);
}

TEST_F(Defaults, SayWhatWasDoneToCounts) {
  shell_.output("komet generate counts --vectors 100 --samples 60 -q");
  const Result result = shell_.run("komet duo counts.npy --fdr 0.05 --report run.json");
  EXPECT_THAT(result.out, testing::StartsWith("i\tj\tid_i\tid_j\tallele_i\tallele_j\tvalue\tn\tscore\tq\n"));
  EXPECT_THAT(result.error, AllOf(HasSubstr("scaled for depth"), HasSubstr("like depth (12 strata)"),
                                  HasSubstr("no low-low")));
  const auto report = nlohmann::json::parse(shell_.folder.read("run.json"));
  EXPECT_EQ(report["settings"]["normalize"], "depth");
  EXPECT_EQ(report["input"]["filters"]["min_shared"], 30);
  EXPECT_EQ(report["fdr"]["strata"]["basis"], "depth");
  EXPECT_EQ(report["fdr"]["classes"][0]["rows"], rows_of(result.out).size());

  EXPECT_THAT(shell_.run("komet duo counts.npy --fdr 0.05 --groups none").error,
              AllOf(HasSubstr("scaled for depth"), HasSubstr("across all samples")));
  EXPECT_THAT(shell_.run("komet duo counts.npy --fdr 0.05 --normalize none").error,
              AllOf(Not(HasSubstr("scaled for depth")), HasSubstr("across all samples")));
  EXPECT_THAT(shell_.output("komet ps counts.npy --fdr 0.05"),
              testing::StartsWith("i\tj\tid_i\tid_j\tvalue\tq\n"));
}

TEST_F(Defaults, GiveTheSameFindingsHoweverTheyAreRun) {
  shell_.output("komet generate counts --vectors 130 --samples 100 -q");
  for (const char* search : {"ccc example.bed", "ccc example.bed --top 9",
                             "ccc example.bed --way 3 --chr 1-4", "duo counts.npy", "ps counts.npy"}) {
    const std::string command =
        fmt::format("komet {} --fdr 0.5 --permutations 2 --fdr-table fdr.tsv ", search);
    SCOPED_TRACE(command);
    const std::string rows = shell_.output(command);
    const std::string table = shell_.folder.read("fdr.tsv");
    ASSERT_GT(rows_of(rows).size(), 2);
    EXPECT_TRUE(shell_.output(command + "--threads 1 --memory 150K --no-prune --kernel portable") == rows);
    EXPECT_TRUE(shell_.folder.read("fdr.tsv") == table);
    EXPECT_TRUE(shell_.output("rm -rf run.komet; " + command + "-o run.komet && komet view run.komet") ==
                rows);
  }
}

TEST_F(Defaults, ResumeARunThatWasKilledAmongItsRounds) {
  const std::string search = "komet ccc example.bed --fdr 0.05 --permutations 60";
  const std::filesystem::path store = shell_.folder / "run.komet";
  shell_.interrupt(search + " -o run.komet", SIGKILL,
                   [&] { return std::filesystem::exists(store / "2.round"); });
  const auto first_written = std::filesystem::last_write_time(store / "1.round");
  shell_.folder.write("run.komet/2.round", "damaged");
  shell_.expect_failure(search + " -o run.komet --resume --seed 2", 1, "to finish it, give --seed 1");
  shell_.output(search + " -o run.komet --resume");
  EXPECT_EQ(std::filesystem::last_write_time(store / "1.round"), first_written);
  expect_rows(shell_.output(search));
}

using PublicDefaults = WithTestData;

TEST_F(PublicDefaults, TopRowsOfRealCountsRestOnAllTheSamples) {
  const Shell shell;
  const std::string table = data_path("data/tables/GP_otu_table_rand_short.txt.gz");
  const std::vector<Row> rows = rows_of(shell.output(fmt::format("komet duo '{}' --top 1000", table)));
  ASSERT_EQ(rows.size(), 1000);
  for (const Row& row : rows) EXPECT_EQ(row.at("n"), "28");
}

TEST_F(PublicDefaults, ReleasedStoresOpenAndTheUnfinishedOneIsToldHowToFinish) {
  const Shell shell;
  shell.output(
      fmt::format("cp -R '{}'/. . && chmod -R u+w .", data_path("cases/released/format-1").native()));
  const std::string resume = "komet duo expression.npy --threshold 0.85 -o unfinished.komet --resume";
  const std::string advice = "--middle missing --min-shared 1";
  shell.expect_failure(resume, 1, "to finish it, give " + advice);
  shell.output(resume + " " + advice);
  for (const std::string name : {"ccc", "ccc-triples", "duo", "ps", "unfinished"})
    EXPECT_TRUE(shell.output("komet view " + name + ".komet") == shell.folder.read(name + ".tsv")) << name;
}

}  // namespace
}  // namespace komet::test
