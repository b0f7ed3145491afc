#include <string>

#include <fmt/format.h>
#include <gmock/gmock.h>

#include "support/command.hpp"
#include "support/launcher.hpp"

namespace komet::test {
namespace {

using testing::HasSubstr;

TEST(WaitingThreads, SpinBrieflyUnlessTheUserSaysOtherwise) {
  const Shell shell;
  const auto settings = [&](const std::string& variables) {
    return shell
        .run("unset OMP_WAIT_POLICY GOMP_SPINCOUNT; OMP_DISPLAY_ENV=verbose " + variables +
             " komet --version")
        .error;
  };
  if (settings("").find("GOMP_SPINCOUNT") == std::string::npos) GTEST_SKIP() << "this build has no libgomp";
  EXPECT_THAT(settings(""), HasSubstr("GOMP_SPINCOUNT = '3000'"));
  EXPECT_THAT(settings("GOMP_SPINCOUNT=7"), HasSubstr("GOMP_SPINCOUNT = '7'"));
  EXPECT_THAT(settings("OMP_WAIT_POLICY=passive"), HasSubstr("GOMP_SPINCOUNT = '0'"));
}

class Launched : public testing::Test {
 protected:
  void SetUp() override {
    if (!has_launcher()) GTEST_SKIP() << "there is no mpiexec";
    rows_ = shell_.output(
        "komet generate example --vectors 20 --samples 64 -q && komet ccc example.bed --top 3 -o run.komet "
        "&& " +
        search_);
  }

  /// Runs a script in each of so many tasks, with the task's number in `$task`.
  [[nodiscard]] Result in_tasks(int tasks, const std::string& script) const {
    shell_.folder.write("task.sh", "task=${PMI_RANK:-$OMPI_COMM_WORLD_RANK}\n" + script + "\n");
    return shell_.run(launcher(tasks) + " sh -e task.sh");
  }

  Shell shell_;
  const std::string search_ = "komet ccc example.bed --top 3 -q";
  std::string rows_;
};

TEST_F(Launched, OneTaskRunsAnyNumberOfCommands) {
  EXPECT_EQ(in_tasks(1, search_ + "\n" + search_).out, rows_ + rows_);
  for (const char* variables :
       {"SLURM_PROCID=0 SLURM_STEP_NUM_TASKS=1", "SLURM_PROCID=0 SLURM_NTASKS=8",
        "PMI_RANK=0 PMI_SIZE=1 PMI_FD=77",
        "OMPI_COMM_WORLD_RANK=0 OMPI_COMM_WORLD_SIZE=1 PMIX_RANK=0 SLURM_STEP_NUM_TASKS=4",
        "PMIX_RANK=0 PMIX_NAMESPACE=slurm.pmix.7.0 SLURM_STEP_NUM_TASKS=1",
        "PMIX_RANK=0 JSM_NAMESPACE_RANK=0 JSM_NAMESPACE_SIZE=1"}) {
    EXPECT_EQ(shell_.output(fmt::format("{} {}", variables, search_)), rows_) << variables;
  }
}

TEST_F(Launched, RanksThatCannotMeetDoNotSearchAsCopies) {
  for (const char* variables :
       {"SLURM_PROCID=0 SLURM_STEP_NUM_TASKS=4", "PMI_RANK=0 PMI_SIZE=2 PMI_FD=77",
        "PMI_RANK=0 PMI_SIZE=1 PMI_FD=77 SLURM_STEP_NUM_TASKS=4", "PALS_RANKID=0 PALS_LOCAL_SIZE=2",
        "JSM_NAMESPACE_RANK=0 JSM_NAMESPACE_SIZE=6", "MV2_COMM_WORLD_RANK=0 MV2_COMM_WORLD_SIZE=2",
        "ALPS_APP_PE=3"}) {
    const std::string command = fmt::format("{} {}", variables, search_);
    shell_.expect_failure(command, 1, "KOMET_ALONE=1");
    EXPECT_EQ(shell_.output("KOMET_ALONE=1 " + command), rows_);
  }
}

TEST_F(Launched, CommandsWithoutRanksRunInAFarm) {
  const std::string task = "SLURM_PROCID=2 SLURM_STEP_NUM_TASKS=4 komet ";
  for (const std::string words : {"--help", "--version", "ccc --help", "view run.komet"})
    EXPECT_EQ(shell_.output(task + words), shell_.output("komet " + words));
  EXPECT_THAT(shell_.run(task + "view run.komet").error, HasSubstr("each of the launcher's tasks"));

  // They leave the task's one start of MPI to the search.
  const Result result = in_tasks(2, "komet view run.komet -o $task.tsv\nkomet --version > /dev/null\n" +
                                        search_ + "\nkomet view run.komet >> $task.tsv");
  EXPECT_EQ(result.out, rows_) << result.error;
  EXPECT_EQ(shell_.folder.read("1.tsv"), rows_ + rows_);
}

TEST_F(Launched, EachDistinctCommandIsCarriedOutOnce) {
  EXPECT_EQ(shell_.output(launcher(3) + " komet view run.komet"), rows_);
  EXPECT_EQ(in_tasks(2, "exec komet view run.komet -o $task.tsv").status, 0);
  EXPECT_EQ(shell_.output("cat 0.tsv 1.tsv"), rows_ + rows_);

  const Result mistaken = shell_.run(launcher(2) + " komet ccc --unheard-of");
  EXPECT_EQ(mistaken.status, 2);
  EXPECT_EQ(mistaken.error.find("unknown option"), mistaken.error.rfind("unknown option"));
}

TEST_F(Launched, RanksMustHaveOneSearch) {
  EXPECT_EQ(in_tasks(2, search_ + " --memory 1${task}M").out, rows_);
  const std::string farm = search_ + " -o $task.tsv\n";
  EXPECT_THAT(in_tasks(2, farm).error,
              HasSubstr("give all ranks the same; if each task has a job of its own, set KOMET_ALONE=1"));
  EXPECT_EQ(in_tasks(2, "export KOMET_ALONE=1\n" + farm + farm).status, 0);
  EXPECT_EQ(shell_.output("cat 0.tsv 1.tsv"), rows_ + rows_);
}

}  // namespace
}  // namespace komet::test
