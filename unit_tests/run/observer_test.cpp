// Following a run, and stopping it.

#include <set>

#include "runs.hpp"

namespace komet::test {
namespace {

using ObservedRun = WithInputs;

TEST_F(ObservedRun, EachStageStartsRisesAndEnds) {
  std::vector<Stage> stages;
  Progress last{.is_over = true};
  const auto follow = [&](const Progress& now) {
    if (last.is_over) {
      EXPECT_EQ(now.total, 0);
      stages.push_back(now.stage);
    } else if (now.is_over) {
      EXPECT_EQ(last.done, last.total);
    } else {
      EXPECT_GE(now.done, last.done);
      EXPECT_LE(now.done, now.total);
    }
    EXPECT_EQ(now.stage, stages.back());
    if (now.stage == Stage::comparing && now.total > 0) {
      EXPECT_EQ(now.total * now.comparisons_per_step, 300 * 299 / 2 * 200);
    }
    last = now;
  };
  run(genotypes(), {.fdr = {.target = 0.1, .rounds = 2}}, {.path = at("out.tsv")}, {.progress = follow});
  EXPECT_TRUE(last.is_over);
  EXPECT_THAT(stages, testing::ElementsAre(Stage::reading, Stage::stratifying, Stage::shuffling,
                                           Stage::comparing, Stage::writing));
}

TEST_F(ObservedRun, CancelledAtAnyMomentItLeavesNoFileAndCanRunAgain) {
  const Dataset data = open_dataset(genotypes());
  const Search search{.thresholds = {0.6}, .fdr = {.rounds = 1}};
  const Output output{.path = at("out.tsv"), .report = at("run.json")};
  const std::set<std::string> files = shell_.file_names();
  int cancellations = 0;
  for (int allowed = 0;; ++allowed) {
    int asked = 0;
    try {
      run(data, search, output, {.cancelled = [&] { return asked++ == allowed; }});
      EXPECT_LE(asked, allowed);
      break;
    } catch (const Cancelled&) {
      ++cancellations;
      ASSERT_EQ(shell_.file_names(), files);
    }
  }
  EXPECT_GT(cancellations, 5);
  EXPECT_EQ(shell_.folder.read("out.tsv"), shell_.output("komet ccc example.bed --threshold 0.6"));
}

TEST_F(ObservedRun, ACancelledStoreKeepsItsUnits) {
  const Dataset data = open_dataset(genotypes());
  const Search search{.thresholds = {0.6}};
  const Output output{.path = at("run.komet"), .resume = true};
  bool is_half_done = false;
  const Observer halfway{.progress = [&](const Progress& now) { is_half_done = 2 * now.done > now.total; },
                         .cancelled = [&] { return is_half_done; }};
  EXPECT_THAT([&] { run(data, search, output, halfway); },
              testing::ThrowsMessage<Cancelled>(testing::HasSubstr("--resume")));

  const StoreProgress units = *run(data, search, output).store;
  EXPECT_GT(units.done_before, 0);
  EXPECT_GT(units.done_now, 0);
  EXPECT_EQ(Store(output.path).records(), records_of(data, search));
}

}  // namespace
}  // namespace komet::test
