#include <csignal>
#include <cstdlib>

#include <fmt/format.h>

#include "stored_runs.hpp"
#include "support/launcher.hpp"

namespace komet::test {
namespace {

using testing::AllOf;
using testing::HasSubstr;
using testing::Not;

class CommandOnRanks : public StoredRuns {
 protected:
  void SetUp() override {
    if (!has_launcher()) GTEST_SKIP() << "there is no mpiexec";
  }

  static std::string on(int ranks, const std::string& command) { return launcher(ranks) + " " + command; }

  /// Each rank in a folder of its own, as on nodes with local disks.
  static std::string on_two_nodes(const std::string& command) {
    return on(1, fmt::format("env -C first {0} : -n 1 env -C second {0}", command));
  }
};

TEST_F(CommandOnRanks, WritesTheSameBytes) {
  shell_.output("komet generate counts expression --vectors 70 --samples 90 -q");
  shell_.output("komet generate counts --vectors 120 --samples 90 -o deep -q");
  shell_.folder.write("few.csv", "plot,a,b,c\nx,1,2,0\ny,3,1,1\nz,2,2,4\n");
  shell_.folder.write("more.csv", "plot,c,a,b\nv,5,1,0\nw,2,3,7\n");
  const struct {
    int ranks;
    const char* grid;
    const char* search;
  } cases[] = {{1, "", "ccc example.bed --threshold 0.5"},
               {2, "", "ccc example.bed --way 3 --threshold 0.4"},
               {3, "--grid 1,3,1", "ccc example.bed --top 99"},
               {4, "--grid 2,1,2 --no-overlap", "duo expression.npy --threshold 0.5"},
               {4, "", "ps few.csv"},
               {2, "--grid 1,2,1", "ps few.csv more.csv"},
               {3, "--memory 200K", "ccc example.bed --fdr 0.5 --permutations 2"},
               {2, "--grid 1,2,1", "ccc example.bed --fdr 0.5 --permutations 2"},
               {2, "", "ccc example.bed --way 3 --chr 1-4 --fdr 0.5 --permutations 2"},
               {4, "--grid 1,2,2", "duo deep/counts.npy --fdr 0.5 --permutations 2"},
               {6, "--grid 3,2,1 --memory 64K", "ps counts.npy --way 3 --top 500"}};
  for (const auto& [ranks, grid, search] : cases) {
    const std::string command = fmt::format("komet {} --histogram h.tsv ", search);
    SCOPED_TRACE(on(ranks, command + grid));
    const std::string rows = shell_.output(command);
    const std::string histogram = shell_.output("cat h.tsv && rm h.tsv");
    ASSERT_GT(std::ranges::count(rows, '\n'), 3);
    const Result result = shell_.run(on(ranks, command + grid));
    ASSERT_EQ(result.status, 0) << result.error;
    EXPECT_TRUE(result.out == rows);
    EXPECT_TRUE(shell_.folder.read("h.tsv") == histogram);
    EXPECT_EQ(result.error.find("kernel"), result.error.rfind("kernel")) << "one summary for all";
  }
}

TEST_F(CommandOnRanks, StopAndResumeOnAnotherCountAndBudget) {
  shell_.output("komet generate example --vectors 5000 --samples 2048 -q");
  const std::string search = "komet ccc example.bed --top 500";
  // A scheduler signals the ranks, and one is enough.
  const std::string slow =
      "sh -c 'echo $$ > pid; exec " + search + " -o run.komet --blocks 40 --kernel portable --no-prune'";
  bool is_signalled = false;
  const auto signal_one_rank = [&] {
    if (!is_signalled && stored_bytes() > 0)
      is_signalled = ::kill(std::stoi(shell_.folder.read("pid")), SIGTERM) == 0;
    return false;
  };
  expect_failure(shell_.interrupt(on(2, slow), SIGTERM, signal_one_rank),
                 {"stopped by signal 15", "--resume"});

  const Result resumed = shell_.run(on(3, search + " -o run.komet --resume --memory 2M --report run.json"));
  EXPECT_THAT(resumed.error, AllOf(HasSubstr("3 on the grid 3,1,1"), Not(HasSubstr(" and 0 before"))));
  EXPECT_THAT(shell_.folder.read("run.json"), HasSubstr("\"ranks\": 3"));
  expect_rows(shell_.output(search));
}

TEST_F(CommandOnRanks, GatherTheStoresOfTheirOwnDisks) {
  shell_.output("mkdir first second run.komet");
  const std::string search = "komet ccc ../example.bed --threshold 0.5";
  EXPECT_THAT(shell_.run(on_two_nodes(search + " -o run.komet --phase 2/3")).error,
              HasSubstr("several folders"));
  EXPECT_THAT(shell_.run(on_two_nodes(search + " -o run.komet --resume")).error,
              HasSubstr("7 done now and 3 before"));
  expect_failure(shell_.run("komet view first/run.komet"), {"incomplete", "other nodes"});
  shell_.output("cp first/run.komet/* run.komet && cp second/run.komet/* run.komet");
  expect_rows(shell_.output("cd first && " + search));
}

TEST_F(CommandOnRanks, EndWithOneMessageWhenOneFails) {
  shell_.output("mkdir first second && cp example.* first");
  expect_failure(shell_.run(on_two_nodes("komet ccc example.bed -o out.tsv")), {"rank 1", "example.bed"});
  EXPECT_EQ(shell_.output("ls -A first"), shell_.output("ls example.*"));
  expect_failure(
      shell_.run(on(3, "komet ccc example.bed --threshold 0 -o /dev/full --memory 64K --max-output 8K")),
      {"--max-output"});
  // The filter meets a cell that is no count in each of the last two shares.
  shell_.output(
      "komet generate counts --vectors 90 --samples 8 -q && for at in 1600 2800; do "
      "printf '\\0\\0\\200\\277' | dd of=counts.npy bs=1 seek=$at conv=notrunc status=none; done");
  const std::string faulty = "komet ps counts.npy --min-prevalence 0.1";
  expect_failure(shell_.run(on(3, faulty)), {shell_.run(faulty).error.c_str()});
  const Result piped = shell_.run(on(2, "komet ps - --format csv"));
  EXPECT_EQ(piped.status, 2);
  EXPECT_THAT(piped.error, HasSubstr("standard input"));
}

}  // namespace
}  // namespace komet::test
