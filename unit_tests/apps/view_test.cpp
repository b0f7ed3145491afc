#include <string>

#include <fmt/format.h>

#include "stored_runs.hpp"

namespace komet::test {
namespace {

class ChosenView : public StoredRuns {
 protected:
  void store(const std::string& search) const {
    shell_.output("rm -rf run.komet && komet " + search + " -o run.komet");
  }

  /// With nothing said beside them.
  void expect_as_search(const std::string& choice, const std::string& search) const {
    const std::string expected = shell_.output("komet " + search + " " + choice);
    const Result view = shell_.run("komet view run.komet -q " + choice);
    EXPECT_GT(rows_of(expected).size(), 0) << choice;
    EXPECT_TRUE(view.out == expected) << search << " " << choice;
    EXPECT_EQ(view.error, "");
  }
};

TEST_F(ChosenView, GivesTheRowsOfTheNarrowerSearch) {
  const std::string region = shell_.output(
      R"(awk '$1 == 1 { p[n++] = $4 } END { printf "--region chr1:%d-%d", p[1], p[4] }' example.bim)");
  for (const std::string search :
       {"ccc example.bed", "ld example.bed", "ccc example.bed --way 3 --chr 1-4"}) {
    store(search);
    expect_as_search(region, search.substr(0, search.find(" --chr")));
    expect_as_search("--threshold 0.2", search);
  }
  store("ccc example.bed --threshold 0.4");
  expect_as_search("--chr 1,5-9 --threshold 0.4", "ccc example.bed");

  // A row's value is compared as the float that it is, and not as it is printed.
  const float value = std::stof(rows_of(shell_.output("komet ccc example.bed --top 5")).back().at("value"));
  for (const double threshold : {double{value}, value - 1e-12})
    expect_as_search(fmt::format("--threshold {}", threshold), "ccc example.bed");
}

TEST_F(ChosenView, RefusesWhatTheStoreCannotGive) {
  store("ccc example.bed --threshold 0.5,0.6,0.4,0.9 --histogram all.tsv");
  expect_as_search("--threshold 0.6", "ccc example.bed");
  shell_.expect_failure("komet view run.komet --threshold 0.55", 2, "give 0.6 or more");
  shell_.expect_failure("komet view run.komet --threshold -1", 2, "give 0.6 or more");
  shell_.expect_failure("komet view run.komet --chr 1 --histogram h.tsv", 2, "of the whole search");
  shell_.expect_failure("komet view run.komet --chr X", 1, "--chr leaves none of 150 variants");
  shell_.expect_failure("komet view run.komet --from-bp 5", 2, "need a --chr");
  shell_.output("komet view run.komet --threshold 0.7 --histogram h.tsv && cmp h.tsv all.tsv");

  shell_.folder.write("plots.csv", "plot,a,b\nx,1,2\ny,3,1\n");
  store("ps plots.csv");
  shell_.expect_failure("komet view run.komet --chr 1", 2, "has no chromosomes");
}

TEST_F(ChosenView, SaysWhenTheSearchKeptRowsByAnotherRule) {
  store("ccc example.bed --top 100");
  expect_as_search("--threshold 0.7", "ccc example.bed --top 100");
  for (const std::string choice : {"--threshold 0.1", "--chr 1"})
    EXPECT_THAT(shell_.run("komet view run.komet -q " + choice).error,
                testing::HasSubstr("kept by --top 100"));
  store("ccc example.bed --fdr 0.5 --permutations 2");
  EXPECT_THAT(shell_.run("komet view run.komet -q --threshold 0.1").error,
              testing::HasSubstr("kept by --fdr 0.5"));
}

TEST_F(ChosenView, LimitsAndCountsOnlyTheChosenRows) {
  store("ccc example.bed");
  shell_.expect_failure("komet view run.komet --threshold 0.01 --max-output 20K", 1, "--max-output");
  const Result few = shell_.run("komet view run.komet --threshold 0.7 --max-output 20K");
  EXPECT_THAT(few.error,
              testing::HasSubstr(fmt::format("output   {} rows written", rows_of(few.out).size())));
  EXPECT_THAT(few.error, testing::HasSubstr("from the store's 44,700 rows"));
}

}  // namespace
}  // namespace komet::test
