#include <chrono>
#include <csignal>
#include <random>
#include <thread>

#include <fmt/format.h>

#include <komet/core/error.hpp>
#include <komet/io/detail/store/store.hpp>

#include "later_stores.hpp"
#include "stored_runs.hpp"
#include "version_1_store.hpp"
#include "version_2_store.hpp"

namespace komet::test {
namespace {

using testing::AllOf;
using testing::HasSubstr;
using testing::Not;

class CommandWithStore : public StoredRuns {
 protected:
  [[nodiscard]] std::vector<Record> stored_records() const {
    std::vector<Record> all;
    detail::StoreReader(shell_.folder / "run.komet").read([&](std::span<const Record> some) {
      all.insert(all.end(), some.begin(), some.end());
    });
    std::ranges::sort(all, in_index_order);
    return all;
  }

  const std::string search_ = "komet ccc example.bed --threshold 0.5";
  const std::string stored_ = search_ + " -o run.komet";
};

TEST_F(CommandWithStore, ViewsAsTheSameText) {
  shell_.output("komet generate counts expression --vectors 60 --samples 50 -q");
  for (const char* search :
       {"ccc example.bed --threshold 0.5", "ccc example.bed --way 3 --top 300",
        "duo expression.npy --way 3 --middle missing --threshold 0.6", "ps counts.npy --precision double",
        "ps expression.npy --neighbors 4", "ld example.bed --neighbors 2"}) {
    SCOPED_TRACE(search);
    shell_.output(
        fmt::format("rm -rf run.komet && komet {0} -o direct.tsv --histogram direct.txt && "
                    "komet {0} -o run.komet/ --histogram stored.txt && "
                    "komet view run.komet -o view.tsv --histogram view.txt --memory 16K && "
                    "test $(wc -l < view.tsv) -gt 100 && "
                    "cmp direct.tsv view.tsv && cmp direct.txt stored.txt && cmp direct.txt view.txt",
                    search));
  }
}

TEST_F(CommandWithStore, FindsTheSameNeighborsInPhases) {
  const std::string search = "komet ccc example.bed --neighbors 3";
  shell_.output(
      fmt::format("for part in 3 1 2; do {} -o run.komet --blocks 6 --phase $part/3; done", search));
  expect_rows(shell_.output(search));
  EXPECT_THAT(shell_.output("cat run.komet/manifest.json"), HasSubstr(R"("version": 4)"));
  expect_failure(shell_.run("komet ccc example.bed --neighbors 4 -o run.komet --resume"),
                 {"--neighbors was 3"});
}

TEST_F(CommandWithStore, BreaksTiesAsTheTextDoes) {
  shell_.output("(echo plot,a,b; seq -f 'P%.0f,1,2' 40) > same.csv");
  shell_.output("komet ps same.csv --top 50 -o run.komet --blocks 7");
  const Result view = shell_.run("komet view run.komet");
  EXPECT_EQ(view.out, shell_.output("komet ps same.csv --top 50"));
  EXPECT_THAT(view.error, HasSubstr("inside a tie"));
}

TEST_F(CommandWithStore, ResumesAfterAKillAtAnyMoment) {
  shell_.output("komet generate example --vectors 800 --samples 2048 -q");
  const std::string command = stored_ + " --blocks 10 --threads 1";
  shell_.output(command);
  const std::vector<Record> expected = stored_records();
  const long whole = stored_bytes();
  ASSERT_GT(expected.size(), 10'000U);

  std::mt19937 random(20);
  int cut_short = 0;
  for (int moment = 0; moment < 20; ++moment) {
    std::filesystem::remove_all(shell_.folder / "run.komet");
    // The first few fall while the store is being made.
    const long bytes = moment < 4 ? 0 : static_cast<long>(random() % whole);
    const std::chrono::microseconds delay(random() % 4000);
    shell_.interrupt(command + " --kernel portable --no-prune", SIGKILL, [&] {
      if (stored_bytes() < bytes) return false;
      std::this_thread::sleep_for(delay);
      return true;
    });
    if (stored_bytes() < whole) {
      ++cut_short;
      EXPECT_THROW(detail::StoreReader(shell_.folder / "run.komet"), Error);
    }
    shell_.output(command + " --resume" + (moment % 2 == 0 ? " --memory 1M" : ""));
    ASSERT_TRUE(stored_records() == expected) << "moment " << moment;
  }
  EXPECT_GT(cut_short, 0);
}

TEST_F(CommandWithStore, StopsCleanlyAtATimeLimit) {
  shell_.output("komet generate example --vectors 5000 --samples 2048 -q");
  const std::string search = "komet ccc example.bed --threshold 0.7 --threads 1";
  expect_failure(shell_.interrupt(search + " -o run.komet --blocks 40 --kernel portable --no-prune", SIGTERM,
                                  [&] { return stored_bytes() > 0; }),
                 {"stopped by signal 15", "--resume"});
  expect_failure(shell_.run("komet view run.komet"), {"incomplete"});
  EXPECT_THAT(shell_.run(search + " -o run.komet --resume").error,
              AllOf(HasSubstr("of the job's 820"), Not(HasSubstr(" and 0 before"))));
  expect_rows(shell_.output(search));
}

TEST_F(CommandWithStore, ResumesAfterAFullDiskOrTheOutputLimit) {
  expect_failure(shell_.run("ulimit -f 12; " + stored_ + " --blocks 9"),
                 {"cannot write", ".chunks", "--resume"});
  expect_failure(shell_.run(stored_ + " --resume --max-output 2K"), {"--max-output", "--resume"});
  expect_failure(shell_.run("komet view run.komet -o out.tsv"), {"incomplete", "of its 45 work units"});
  EXPECT_FALSE(shell_.file_names().contains("out.tsv"));
  EXPECT_THAT(shell_.run(stored_ + " --resume").error, Not(HasSubstr(" and 0 before")));
  expect_rows(shell_.output(search_));
}

TEST_F(CommandWithStore, RefusesAnotherJob) {
  shell_.output(stored_ + " --phase 1/2");
  const long bytes = stored_bytes();
  const std::string resume = stored_ + " --resume";
  expect_failure(shell_.run(stored_), {"already holds a run", "--resume"});
  expect_failure(shell_.run("komet ccc example.bed --threshold 0.6 -o run.komet --resume"),
                 {"--threshold was 0.5, and is now 0.6"});
  expect_failure(shell_.run(resume + " --top 5"), {"--top was not given"});
  expect_failure(shell_.run(resume + " --way 3"), {"--way was 2"});
  expect_failure(shell_.run(resume + " --blocks 5"), {"--blocks was 4"});
  expect_failure(shell_.run("sed -i '1s/^[^\t ]*/99/' example.bim && " + resume), {"labels have changed"});
  std::string bed = shell_.folder.read("example.bed");
  bed[bed.size() / 2] ^= 3;
  shell_.folder.write("example.bed", bed);
  expect_failure(shell_.run(resume), {"values have changed"});
  EXPECT_EQ(stored_bytes(), bytes);
}

TEST_F(CommandWithStore, LeavesOtherFilesAlone) {
  shell_.output("echo mine > file.komet; mkdir folder.komet; echo mine > folder.komet/notes");
  expect_failure(shell_.run(search_ + " -o file.komet"), {"file.komet is a file"});
  expect_failure(shell_.run(search_ + " -o folder.komet --resume"), {"no store", "notes"});
  expect_failure(shell_.run("komet view folder.komet"), {"no manifest.json"});
  expect_failure(shell_.run("komet ccc absent.bed -o run.komet"), {"absent.bed"});
  EXPECT_FALSE(shell_.file_names().contains("run.komet"));
  shell_.output(stored_);
  EXPECT_EQ(shell_.run("komet view run.komet -o run.komet/manifest.json").status, 2);
  expect_failure(shell_.run("komet view run.komet --histogram h.tsv"), {"no histogram"});
}

TEST_F(CommandWithStore, JoinsPhasesThatRunTogetherOrElsewhere) {
  const std::string phase = search_ + " --histogram h.tsv --threads 1 --phase ";
  shell_.output(fmt::format("{0}1/3 -o run.komet & {0}3/3 -o run.komet && wait $!", phase));
  expect_failure(shell_.run("komet view run.komet"), {"lacks 3 of its 10 work units (4-6)"});
  EXPECT_THAT(shell_.run(phase + "2/3 -o far.komet").error, HasSubstr("h.tsv was not written"));
  EXPECT_FALSE(shell_.file_names().contains("h.tsv"));

  shell_.output("cp far.komet/* run.komet && " + phase + "2/3 -o run.komet");
  expect_rows(shell_.output(search_ + " --histogram direct.tsv"));
  EXPECT_EQ(shell_.folder.read("h.tsv"), shell_.folder.read("direct.tsv"));
}

TEST_F(CommandWithStore, NamesDamageAndMendsIt) {
  shell_.output(stored_);
  const std::string name = "run.komet/" + detail::chunk_file_names(shell_.folder / "run.komet").front();
  std::string bytes = shell_.folder.read(name);
  bytes[bytes.size() / 2] ^= 1;
  shell_.folder.write(name, bytes);
  expect_failure(shell_.run("komet view run.komet"), {"damaged", name.c_str(), "--resume"});
  shell_.output("rm run.komet/labels.bin && " + stored_ + " --resume");
  expect_rows(shell_.output(search_));
}

TEST_F(CommandWithStore, OpensAndResumesFormatVersion1) {
  shell_.output("mkdir run.komet");
  for (const auto& [name, content] : version_1::files) shell_.folder.write(name, content);
  EXPECT_EQ(shell_.output("komet view run.komet"), version_1::rows);
  const std::string histogram = shell_.output("komet view run.komet -o /dev/null --histogram -");

  shell_.output(fmt::format("rm run.komet/2.chunks && {} --resume --min-shared 1", version_1::command));
  EXPECT_EQ(shell_.output("komet view run.komet"), version_1::rows);
  EXPECT_EQ(shell_.folder.read("values.tsv"), histogram);
}

TEST_F(CommandWithStore, OpensFormatVersion2) {
  shell_.output("mkdir run.komet");
  for (const auto& [name, content] : version_2::files) shell_.folder.write(name, content);
  EXPECT_EQ(shell_.output("komet view run.komet"), version_2::rows);
}

TEST_F(CommandWithStore, OpensFormatVersions3And4) {
  shell_.output("mkdir run.komet");
  for (const KeptStore& store : later_versions::stores) {
    shell_.folder.write("run.komet/manifest.json", store.manifest);
    shell_.folder.write("run.komet/labels.bin", store.labels);
    shell_.folder.write("run.komet/1.chunks", store.chunks);
    EXPECT_EQ(shell_.output("komet view run.komet"), store.rows);
  }
}

using CommandForTriples = StoredRuns;

TEST_F(CommandForTriples, WritesTheirColumnsAndCounts) {
  shell_.folder.write("in.csv", "plot,a,b,c\nx,1,2,0\ny,3,1,1\nz,2,2,4\n");
  EXPECT_EQ(shell_.output("komet ps in.csv --way 3 --report run.json"),
            "i\tj\tk\tid_i\tid_j\tid_k\tvalue\n0\t1\t2\tx\ty\tz\t0.65625\n");
  EXPECT_THAT(shell_.folder.read("run.json"), AllOf(HasSubstr("\"triples\": 1"), HasSubstr("\"way\": 3")));

  const Result none = shell_.run("komet ccc example.bed --way 3 --threshold 0.7");
  EXPECT_EQ(none.out,
            "i\tj\tk\tid_i\tid_j\tid_k\tchrom_i\tpos_i\tchrom_j\tpos_j\tchrom_k\tpos_k\t"
            "allele_i\tallele_j\tallele_k\tvalue\tn\n");
  EXPECT_THAT(none.error, HasSubstr("those of triples are lower"));
}

TEST(CommandToPlan, ModelsSizesAndTimes) {
  const Shell shell;
  const std::string plan =
      "komet plan ccc --vectors 1000000 --samples 100000 --rate 1e12 --memory 16G --disk 1T";
  // 5e16 comparisons on 10 ranks, each with a tenth of 25 GB.
  EXPECT_THAT(shell.output(plan + " --ranks 10 --grid 10,1,1"),
              AllOf(HasSubstr("a model"), HasSubstr("5.00e+16 comparisons"),
                    HasSubstr("2.3 GiB of the input is kept"), HasSubstr("1 h 23 min comparing"),
                    HasSubstr("0.00 s waiting")));
  EXPECT_THAT(shell.output(plan + " --ranks 10 --grid 10,1,1 --link 1M"),
              AllOf(Not(HasSubstr("0.00 s waiting")), HasSubstr("--grid 1,1,10 would take")));
  EXPECT_THAT(shell.output(plan + " --ranks 2"), HasSubstr("11.6 GiB of the input is kept"));
  // A GPU's tiles are larger, and so are its steps.
  const std::string largest =
      "komet plan ccc --vectors 81000000 --samples 600000 --ranks 18000 --rate 1e13 --memory 64G";
  EXPECT_THAT(shell.output(largest), HasSubstr("steps of 4,097 vectors"));
  EXPECT_THAT(shell.output(largest + " --gpu-memory 16G"), HasSubstr("steps of 8,194 vectors"));
  EXPECT_EQ(shell.run(plan + " --grid 2,1,1").status, 2);
  EXPECT_THAT(shell.run("komet plan ps --vectors 9").error, HasSubstr("--samples and --rate"));
}

}  // namespace
}  // namespace komet::test
