#include <random>
#include <string>

#include <fmt/format.h>
#include <gmock/gmock.h>

#include "support/command.hpp"

namespace komet::test {
namespace {

using testing::AllOf;
using testing::HasSubstr;
using testing::Not;

/// Counts of 120 genes in 40 samples of unlike depth, beside a column of numbers that is no sample.
std::string counts(const std::string& prefix, bool with_extra) {
  std::mt19937 random(prefix[0]);
  std::string text = with_extra ? "gene,gc & more" : "gene";
  for (int sample = 0; sample < 40; ++sample) text += fmt::format(",{}{}", prefix, sample);
  for (int gene = 0; gene < 120; ++gene) {
    text += fmt::format("\ng{}{}", gene, with_extra ? ",7" : "");
    for (int sample = 0; sample < 40; ++sample) {
      const bool is_missing = sample == 3 && gene % 2 == 0;
      text += is_missing ? ",NA" : fmt::format(",{}", (1 + sample % 5) * (100 + random() % 900));
    }
  }
  return text + "\n";
}

class RunsClasses : public testing::Test {
 protected:
  RunsClasses() {
    shell_.folder.write("in.csv", counts("s", true));
    shell_.output("for n in $(seq 0 39); do echo s$n,$((n % 2)); echo t$n,$((n % 2)); done >groups.csv");
    shell_.output("seq -f s%g 0 29 >keep.txt");
  }

  void search(const std::string& options, const std::string& result = "run.tsv") const {
    shell_.output(fmt::format("komet duo in.csv --top 6 {} -o {}", options, result));
  }

  /// The carriers of a table of blocs that says nothing of the run.
  [[nodiscard]] std::string told(const std::string& arguments) const {
    return shell_.output("komet network run.tsv | cut -f 1-3 | komet carriers - --groups groups.csv " +
                         arguments);
  }

  static std::string untold(const std::string& arguments = "in.csv", const std::string& result = "run.tsv") {
    return fmt::format("komet network -q {} | komet carriers - --groups groups.csv {}", result, arguments);
  }

  Shell shell_;
};

TEST_F(RunsClasses, TravelWithTextAndStores) {
  for (const std::string options :
       {"--quantile 0.4", "--normalize none", "--keep keep.txt", "--mind 0.2 --drop-column 'gc & more'"}) {
    SCOPED_TRACE(options);
    search(options);
    const std::string expected = told("in.csv " + options);
    EXPECT_NE(told("in.csv"), expected);
    EXPECT_EQ(shell_.output(untold()), expected);
    EXPECT_EQ(shell_.output(untold("in.csv " + options)), expected);

    shell_.output("rm -rf run.komet");
    search(options, "run.komet");
    EXPECT_EQ(shell_.output(untold("in.csv", "run.komet")), expected);
    EXPECT_EQ(shell_.output("komet view run.komet -o view.tsv.gz && " + untold("in.csv", "view.tsv.gz")),
              expected);
  }
  EXPECT_THAT(shell_.run(untold()).error,
              HasSubstr("as in the run, by --drop-column 'gc & more' --mind 0.2"));
}

TEST_F(RunsClasses, AreNotContradicted) {
  search("--quantile 0.4 --keep keep.txt");
  const std::string expected = shell_.output(untold());
  shell_.expect_failure(untold("in.csv --quantile 0.25"), 2, "a quantile of 0.4");
  shell_.expect_failure(untold("in.csv --normalize none"), 2, "--normalize depth");
  shell_.expect_failure("echo s1 >one.txt; " + untold("in.csv --remove one.txt"), 2,
                        "--remove one.txt gives other");
  shell_.expect_failure("mv keep.txt moved.txt; " + untold(), 1, "give --keep that list");
  shell_.expect_failure("sed 1d moved.txt >keep.txt; " + untold(), 1, "no longer gives the samples");
  EXPECT_EQ(shell_.output(untold("in.csv --keep moved.txt")), expected);
}

TEST_F(RunsClasses, SuitAnotherInput) {
  search("--quantile 0.4 --keep keep.txt --drop-column 'gc & more'");
  shell_.folder.write("other.csv", counts("t", false));
  EXPECT_EQ(shell_.output(untold("other.csv")), told("other.csv --quantile 0.4"));
  shell_.folder.write("other.csv", counts("t", true));
  EXPECT_EQ(shell_.output(untold("other.csv")), told("other.csv --quantile 0.4 --drop-column 'gc & more'"));
}

TEST_F(RunsClasses, IncludeTheWayRoundOfTheTable) {
  shell_.output(
      "komet duo in.csv --transpose --top 6 -o run.tsv && seq 0 119 | awk '{ print \"g\" $1, $1 % 2 }' "
      ">groups.csv && komet convert in.csv --transpose -o turned.npy");
  const std::string expected = told("in.csv --transpose");
  EXPECT_EQ(shell_.output(untold()), expected);
  EXPECT_EQ(shell_.output(untold("turned.npy")), expected);
}

TEST_F(RunsClasses, OfAnEarlierResultAreNotUsed) {
  search("--quantile 0.4");
  const Result changed = shell_.run("komet duo in.csv --top 6 -q >run.tsv && komet network run.tsv -q");
  EXPECT_THAT(changed.out, testing::StartsWith("bloc\tid\tallele\n"));
  EXPECT_THAT(changed.error, HasSubstr("run.tsv.ranking.json was ignored"));
  search("");
  EXPECT_THAT(shell_.file_names(), Not(testing::Contains("run.tsv.ranking.json")));
}

TEST_F(RunsClasses, OfAnOlderStoreComeFromItsManifest) {
  search("--quantile 0.4 --normalize none");
  search("--quantile 0.4 --normalize none", "run.komet");
  EXPECT_EQ(shell_.output("rm run.komet/ranking.json && " + untold("in.csv", "run.komet")),
            told("in.csv --quantile 0.4 --normalize none"));
}

TEST(Prevalence, DropsNoPeopleWhereTaxaAreMeant) {
  const Shell shell;
  shell.folder.write("otus.csv", "otu,ann,bob,cy\ncommon,1,3,1\nusual,1,1,0\nrare,8,0,0\n");
  for (const char* command : {"ps otus.csv", "convert otus.csv -o out.npy"}) {
    shell.expect_failure(fmt::format("komet {} --transpose --min-prevalence 0.5", command), 2,
                         "--min-row-prevalence 0.5 if the taxa or genes are the file's rows");
  }
  EXPECT_THAT(shell.output("komet ps otus.csv --transpose --min-row-prevalence 0.5"),
              AllOf(HasSubstr("ann\tbob\t0.6666667\n"), HasSubstr("bob\tcy\t0.4\n")));
  EXPECT_EQ(rows_of(shell.output("komet ps otus.csv --transpose --min-column-prevalence 0.5")).size(), 1);
  EXPECT_THAT(shell.output("komet ps otus.csv --min-row-prevalence 0.5"), Not(HasSubstr("rare")));
  EXPECT_THAT(shell.run("komet duo otus.csv --transpose --min-prevalence 0.5 --top 1").error,
              HasSubstr("1 column dropped by --min-prevalence"));
  shell.expect_failure("komet ps otus.csv --min-prevalence 0.5 --min-row-prevalence 0.1", 2, "give only one");
}

}  // namespace
}  // namespace komet::test
