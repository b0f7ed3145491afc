#include <algorithm>
#include <string>

#include <fmt/format.h>
#include <gmock/gmock.h>

#include "support/command.hpp"

namespace komet::test {
namespace {

/// `example.bed` in three parts, and `counts.tsv` in two, of which the second has its samples backwards.
class CommandOnSeveralInputs : public testing::Test {
 protected:
  CommandOnSeveralInputs() {
    shell_.output(R"(komet generate example --vectors 220 --samples 90 --missing 0.02 -q
      awk '{ $6 = 1 + NR % 2; print }' example.fam > status && mv status example.fam
      komet convert example.bed --chr 1-2 -o a.bed -q && komet convert example.bed --chr 3-9 -o b.bed -q
      komet convert example.bed --chr 10-22 -o c.bed -q
      awk 'BEGIN { for (r = 0; r <= 120; r++) { line = r ? "g" r : "gene"
        for (c = 1; c <= 40; c++) line = line "\t" (r ? (r * r * c + c * c * (r % 60)) % 53 * (1 + c % 5) : "s" c)
        print line } }' > counts.tsv
      head -n 51 counts.tsv > top.tsv
      awk 'NR == 1 || NR > 51 { line = $1; for (c = NF; c > 1; c--) line = line "\t" $c; print line }' \
        counts.tsv > rest.tsv)");
  }

  /// `command` has `{}` for its inputs.
  void expect_as_one(const std::string& command, const std::string& whole, const std::string& parts) const {
    const std::string expected = shell_.output(fmt::format(fmt::runtime(command), whole));
    EXPECT_GT(std::ranges::count(expected, '\n'), 2) << command;
    EXPECT_TRUE(shell_.output(fmt::format(fmt::runtime(command), parts)) == expected) << command;
  }

  Shell shell_;
};

TEST_F(CommandOnSeveralInputs, WritesWhatOneFileGives) {
  for (const char* command :
       {"komet ccc {} --threshold 0.5 --maf 0.2", "komet ld {} --pcs 2 --chr 2-3 --top 40",
        "komet epistasis {} --top 20", "komet convert {} -o out.bed && cat out.bed out.bim out.bed.rows"}) {
    expect_as_one(command, "example.bed", "a.bed b.bed c.bed");
  }
  // Without the numbers that the conversion kept, those of each file follow the last.
  shell_.output("rm *.rows && komet convert rest.tsv -o rest.npy");
  expect_as_one("komet ld {} --window 1e6", "example.bed", "a.bed --quiet b.bed c.bed");
  expect_as_one("komet ps --as-data g1 {} --threshold 0.7", "counts.tsv", "top.tsv rest.npy");
  shell_.output(
      R"(awk 'BEGIN { print "id,group"; for (c = 1; c <= 40; c++) print "s" c "," (c % 2 ? "x" : "y") }' > g.csv)");
  expect_as_one(
      "komet duo {0} --quantile 0.3 --top 30 -o duo.tsv && komet network duo.tsv -o blocs.tsv && "
      "komet carriers blocs.tsv {0} --groups g.csv",
      "counts.tsv", "top.tsv rest.tsv");
}

TEST_F(CommandOnSeveralInputs, AStoreGoesByTheDataAndNotByItsFiles) {
  const std::string search = " --threshold 0.5 --blocks 4 -o run.komet";
  shell_.output("komet ccc example.bed --phase 1/2" + search);
  shell_.expect_failure("komet ccc a.bed c.bed b.bed --resume" + search, 1, "values have changed");
  const Result resumed = shell_.run("komet ccc a.bed b.bed c.bed --resume --report run.json" + search);
  EXPECT_THAT(resumed.error, testing::HasSubstr("komet ccc a.bed (and 2 more files)\n"));
  EXPECT_THAT(shell_.folder.read("run.json"), testing::ContainsRegex("further_paths[^c]*b.bed[^c]*c.bed"));
  EXPECT_TRUE(shell_.output("komet view run.komet") ==
              shell_.output("komet ccc example.bed --threshold 0.5"));
}

TEST_F(CommandOnSeveralInputs, TakesHundredsOfFilesAndGuardsThemAll) {
  shell_.output(
      "mkdir many && for n in $(seq 100 299); do for e in bed bim fam; do cp a.$e many/$n.$e; done; done");
  const std::string search = "komet ccc many/*.bed --chr 1 --top 5";
  const std::string expected = shell_.output(search);
  EXPECT_EQ(shell_.output("ulimit -S -n 100 && " + search), expected);
  EXPECT_EQ(shell_.output("ulimit -n 300 && " + search), expected);
#ifndef __SANITIZE_ADDRESS__  // The sanitizers need a descriptor to check an exception's type.
  shell_.expect_failure("ulimit -n 100 && " + search, 1, "ulimit -n");
#endif
  shell_.expect_failure(search + " --report many/299.bim", 2, "would overwrite the input many/299.bim");

  // The pipe is opened after all the files, and written only once one of them has changed.
  shell_.expect_failure(
      "mkfifo list && { (exec 3> list; echo >> many/299.fam; cut -f 2 a.bim | tail -n 1 >&3) & } && " +
          search + " --exclude list",
      1, "many/299.fam was changed");
}

TEST_F(CommandOnSeveralInputs, PlanTakesItsSizesAndItsRateFromThem) {
  const auto model_in = [](const std::string& text) { return text.substr(text.find("  job ")); };
  EXPECT_EQ(
      model_in(shell_.output("komet plan ccc a.bed b.bed --chr 2-4 --rate 1e6 --ranks 2 --memory 1G")),
      model_in(shell_.output("komet plan ccc --vectors 30 --samples 90 --rate 1e6 --ranks 2 --memory 1G")));

  // So few vectors are all in the trial.
  const auto rows =
      static_cast<double>(rows_of(shell_.output("komet ccc example.bed --threshold 0.7")).size());
  const std::string plan = shell_.output("komet plan ccc a.bed b.bed c.bed --threshold 0.7");
  EXPECT_THAT(plan, testing::HasSubstr("on 220 of the vectors, on this machine: --rate "));
  EXPECT_GT(rows, 10);
  EXPECT_NEAR(std::stod(plan.substr(plan.find("output   about ") + 15)), rows, 0.05 * rows);
  EXPECT_THAT(shell_.output("komet plan ps top.tsv rest.tsv --way 3 --top 7"),
              testing::AllOf(testing::HasSubstr("triples of 120 vectors of 40"),
                             testing::HasSubstr("at most 7 rows")));

  shell_.expect_failure("komet plan ccc --vectors 9 --samples 9 --rate 1e6 --maf 0.1", 2, "need an input");
  shell_.expect_failure("komet plan ccc a.bed --vectors 9", 2, "gives its own sizes");
}

}  // namespace
}  // namespace komet::test
