#include <random>

#include <fmt/format.h>
#include <gmock/gmock.h>

#include "support/command.hpp"

namespace komet::test {
namespace {

using testing::AllOf;
using testing::HasSubstr;
using testing::Not;
using Tuples = std::set<std::string>;

Tuples placed_tuples(const std::string& text) {
  Tuples tuples;
  for (Row& row : rows_of(text)) tuples.insert(row["id_i"] + row["id_j"] + row["id_k"]);
  return tuples;
}

class Unplaced : public testing::Test {
 protected:
  /// Each place is the first four columns of a line, and all lines have the same calls.
  void write(const std::vector<std::string>& places) const {
    std::string text;
    for (const std::string& place : places) text += place + " A A A G G G A G\n";
    shell.folder.write("in.tped", text);
  }

  Shell shell;
};

TEST_F(Unplaced, VariantsPassOnlyWhereTheyAreKnownTo) {
  write({"0 u 0 0", "1 a 0 10", "chrUn_KI270302v1 v 0 7", "2 b 0 10", "1 w 0 0", "3 c 0 10"});
  shell.output("komet convert in.tped -o in.bed");
  for (const std::string input : {"in.tped", "in.bed"}) {
    const Result far = shell.run("komet ccc --min-distance 5 " + input);
    EXPECT_EQ(placed_tuples(far.out), Tuples({"ab", "ac", "bc", "bw", "wc"}));
    EXPECT_THAT(far.error, AllOf(HasSubstr("3 variants with an unknown chromosome or position"),
                                 HasSubstr("10 pairs ruled out by --min-distance, for an unplaced")));
    const Result between = shell.run("komet ccc --inter-chr " + input);
    EXPECT_EQ(placed_tuples(between.out), Tuples({"ab", "ac", "bc", "bw", "wc"}));
    EXPECT_THAT(between.error, AllOf(HasSubstr("1 pair ruled out by --inter-chr\n"),
                                     HasSubstr("9 pairs ruled out by --inter-chr, for an unplaced")));
    EXPECT_EQ(placed_tuples(shell.output("komet ccc --way 3 --inter-chr " + input)), Tuples({"abc", "bwc"}));
    EXPECT_EQ(placed_tuples(shell.output("komet ccc " + input)).size(), 15);
  }
}

TEST_F(Unplaced, VariantsAreInNoRegion) {
  write({"1 u 0 0", "1 a 0 1", "1 b 0 2", "1 c 0 3"});
  EXPECT_EQ(placed_tuples(shell.output("komet ccc in.tped --chr 1 --to-bp 2")), Tuples{"ab"});
}

TEST_F(Unplaced, AnInputWithoutAnyPlaceRefusesFiltersOnDistance) {
  write({"0 u 0 1", "0 v 0 900"});
  shell.expect_failure("komet ccc in.tped --min-distance 5", 2, "leave that option out");
  const Result result = shell.run("komet ccc in.tped");
  EXPECT_EQ(placed_tuples(result.out), Tuples{"uv"});
  EXPECT_THAT(result.error, HasSubstr("2 variants with an unknown chromosome or position"));

  write({"1 u 0 0", "1 v 0 0"});
  shell.expect_failure("komet ccc in.tped --min-distance 5", 2, "leave that option out");
  write({"1 u 0 0", "1 v 0 0", "2 w 0 0"});
  EXPECT_EQ(placed_tuples(shell.output("komet ccc in.tped --min-distance 5")), Tuples({"uw", "vw"}));
}

TEST_F(Unplaced, Chromosome25IsAPartOfXWhereNumbersMayBeHuman) {
  write({"23 a 0 1000", "25 b 0 2000", "25 c 0 9000"});
  EXPECT_EQ(placed_tuples(shell.output("komet ccc in.tped --min-distance 5000")), Tuples({"ac", "bc"}));
  const Result result = shell.run("komet ccc in.tped --inter-chr");
  EXPECT_EQ(placed_tuples(result.out), Tuples());
  EXPECT_THAT(result.error, HasSubstr("2 variants on chromosome 25 taken for PLINK's XY"));

  write({"23 a 0 1000", "25 b 0 20000000"});
  EXPECT_EQ(placed_tuples(shell.output("komet ccc in.tped --inter-chr")), Tuples{"ab"});
  write({"23 a 0 1000", "LG25 b 0 2000"});
  EXPECT_EQ(placed_tuples(shell.output("komet ccc in.tped --inter-chr")), Tuples{"ab"});
}

TEST_F(Unplaced, LabelFilesFollowTheSameRule) {
  shell.folder.write("in.csv", "id,s,t\nu,1,2\na,2,1\nb,3,1\n");
  shell.output("komet convert in.csv -o in.npy");
  shell.folder.write("in.npy.rows", "id\tchrom\tpos\nu\t1\t-1\na\t1\t500\nb\t2\t500\n");
  EXPECT_EQ(placed_tuples(shell.output("komet ps in.npy --min-distance 5")), Tuples({"ab", "ub"}));
}

TEST_F(Unplaced, ABlocHasEveryKnownChromosomeAndOnlyATrueSpan) {
  const auto extent_with = [&](const std::string& place) {
    write({"1 a 0 10", "chr1 b 0 30", place});
    shell.output(
        "komet ccc in.tped --threshold 0.55 -o run.tsv; komet network run.tsv --bloc-table blocs.tsv");
    const Row bloc = rows_of(shell.folder.read("blocs.tsv")).at(0);
    return fmt::format("{} {} {}", bloc.at("chromosomes"), bloc.at("chrom"), bloc.at("span"));
  };
  EXPECT_EQ(extent_with("1 u 0 50"), "1 1 40");
  EXPECT_EQ(extent_with("1 u 0 0"), "1 1 NA");
  EXPECT_EQ(extent_with("0 u 0 20"), "1 1 NA");
  EXPECT_EQ(extent_with("2 u 0 0"), "2 NA NA");
}

TEST_F(Unplaced, AStoreResumesOnlyWithTheSameClassesOfDistance) {
  const std::string command = "komet ccc in.tped --fdr 0.05 -o ";
  write({"1 a 0 0", "1 b 0 30", "2 c 0 5"});
  shell.output(command + "literal.komet");
  EXPECT_THAT(shell.folder.read("literal.komet/manifest.json"), Not(HasSubstr("classes")));

  write({"1 a 0 10", "1 b 0 30", "0 u 0 5"});
  shell.output(command + "run.komet --phase 1/2");
  shell.output(command + "run.komet --resume");
  shell.output("sed -i /classes/d run.komet/manifest.json");
  shell.expect_failure(command + "run.komet --resume", 1, "other classes of distance; give -o a new name");
}

/// An unplaced variant that is linked to a placed one is most likely its neighbour.
TEST_F(Unplaced, LinksAreNotFindingsBetweenChromosomes) {
  std::mt19937 random(5);
  std::string text;
  for (int variant = 0; variant < 40; ++variant) {
    std::string calls;
    for (int allele = 0; allele < 600; ++allele) calls += random() % 2 == 0 ? " A" : " G";
    text += fmt::format("{} p{} 0 1000{}\n", 1 + variant, variant, calls);
    if (variant < 20) text += fmt::format("0 u{} 0 0{}\n", variant, calls);
  }
  shell.folder.write("in.tped", text);
  const Result result = shell.run("komet ccc in.tped --fdr 0.01 --groups none");
  EXPECT_EQ(placed_tuples(result.out).size(), 20);
  EXPECT_THAT(result.error,
              AllOf(HasSubstr("further on one chromosome: 40 rows"), HasSubstr("between chromosomes: no row"),
                    HasSubstr("20 variants with pairs of unknown distance")));
}

}  // namespace
}  // namespace komet::test
