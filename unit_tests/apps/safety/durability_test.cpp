// The order of a command's system calls, and what a failure of each leaves. strace shows and causes them.

#include <csignal>
#include <filesystem>
#include <set>
#include <sstream>
#include <string>

#include <fmt/format.h>
#include <gmock/gmock.h>

#include <komet/core/error.hpp>
#include <komet/io/detail/output/output_files.hpp>

#include "support/command.hpp"

namespace komet::test {
namespace {

TEST(OutputSets, AFailedRenameRestoresTheOlderFiles) {
  const Shell shell;
  detail::OutputFiles outputs;
  const detail::OutputFile& first = outputs.add(shell.folder.write("a", "older a"));
  outputs.add(shell.folder.write("b", "older b")).file().write("newer");
  outputs.add(shell.folder / "c").file().write("newer");
  std::filesystem::remove(first.draft());
  EXPECT_THROW(outputs.commit(), Error);
  EXPECT_EQ(shell.output("ls; cat a b"), "a\nb\nolder aolder b");
}

class Durability : public testing::Test {
 protected:
  void SetUp() override {
    if (shell_.run("strace -o /dev/null true").status != 0) GTEST_SKIP() << "strace cannot run";
    shell_.folder.write("old.csv", "id,a,b,c\nx,0,2,1\ny,2,1,0\n");
    shell_.folder.write("new.csv", "id,d,e,f\nv,1,1,2\nw,2,0,0\n");
  }

  /// LeakSanitizer does not work under a tracer.
  static std::string traced(const std::string& options, const std::string& command) {
    return fmt::format("ASAN_OPTIONS=detect_leaks=0 strace -y -o trace {} {}", options, command);
  }

  [[nodiscard]] std::string set_of_files() const {
    return shell_.output("tail x.bed x.bim x.fam x.bed.rows");
  }

  Shell shell_;
};

TEST_F(Durability, AFileIsSyncedBeforeItHasItsNameAndItsFolderAfter) {
  for (const auto& [command, names] :
       {std::pair{"komet ps old.csv -o rows.tsv", 1}, std::pair{"komet convert old.csv -o x.bed", 4},
        std::pair{"komet duo old.csv --quantile 0.5 -o run.komet --report run.json", 4}}) {
    shell_.output(traced("-e 'trace=/^(fsync|rename|link)'", command));
    std::set<std::string> synced;
    std::string folder_to_sync;
    int named = 0;
    std::istringstream lines(shell_.folder.read("trace"));
    for (std::string line; std::getline(lines, line);) {
      const bool is_sync = line.starts_with("fsync");
      const std::size_t start = line.find(is_sync ? '<' : '"') + 1;
      if (start == 0) continue;
      const std::filesystem::path path = std::filesystem::weakly_canonical(
          shell_.folder / line.substr(start, line.find(is_sync ? '>' : '"', start) - start));
      if (is_sync) {
        synced.insert(path);
        if (path == folder_to_sync) folder_to_sync.clear();
      } else if (path.extension() == ".partial") {
        EXPECT_TRUE(synced.contains(path)) << line;
        EXPECT_EQ(folder_to_sync, "") << line;
        folder_to_sync = path.parent_path();
        ++named;
      }
    }
    EXPECT_EQ(folder_to_sync, "") << command;
    EXPECT_EQ(named, names) << command;
  }
}

TEST_F(Durability, ADiskThatCannotSyncStillWorks) {
  const std::string rows = shell_.output("komet ps old.csv");
  for (const char* output : {"rows.tsv", "run.komet"}) {
    shell_.output(traced("-e inject=fsync:error=EINVAL", fmt::format("komet ps old.csv -o {}", output)));
  }
  EXPECT_EQ(shell_.output("cat rows.tsv; komet view run.komet"), rows + rows);
}

TEST_F(Durability, AnyFailureLeavesTheOlderSet) {
  shell_.output("komet convert old.csv -o x.bed");
  const std::string older = set_of_files();
  for (const auto& [call, count] : {std::pair{"fsync", 12}, std::pair{"/^rename", 8}}) {
    for (int number = 1; number <= count; ++number) {
      const std::string fault = fmt::format("-e inject={}:error=ENOSPC:when={}", call, number);
      shell_.expect_failure(traced(fault, "komet convert new.csv -o x.bed"), 1, "the disk is full");
      EXPECT_EQ(set_of_files(), older) << fault;
      EXPECT_EQ(shell_.output("ls -A | grep '^\\.' || true"), "") << fault;
    }
  }
}

TEST_F(Durability, ASignalWaitsForTheSetToBeWhole) {
  shell_.output("komet convert new.csv -o x.bed");
  const std::string newer = set_of_files();
  shell_.output("komet convert old.csv -o x.bed");
  const std::string fault = "-e inject=/^rename:signal=TERM:when=3";
  EXPECT_EQ(shell_.run(traced(fault, "komet convert new.csv -o x.bed")).status, 128 + SIGTERM);
  EXPECT_EQ(set_of_files(), newer);
}

TEST_F(Durability, AKillNeverLeavesAMixedSetThatOpens) {
  for (int number = 2; number <= 8; ++number) {
    shell_.output("rm -f x.*; komet convert old.csv -o x.bed");
    const std::string fault = fmt::format("-e inject=/^rename:signal=KILL:when={}", number);
    EXPECT_EQ(shell_.run(traced(fault, "komet convert new.csv -o x.bed")).status, 128 + SIGKILL);
    shell_.expect_failure("komet ccc x.bed", 1, "cannot open x.bed");
  }
}

}  // namespace
}  // namespace komet::test
