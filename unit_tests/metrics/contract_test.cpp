// What `find_pairs` promises its caller besides the values.

#include <cmath>
#include <limits>
#include <utility>

#include <gmock/gmock.h>

#include <komet/core/error.hpp>
#include <komet/metrics/check_settings.hpp>
#include <komet/metrics/kernels.hpp>

#include "run.hpp"

namespace komet::test {
namespace {

using testing::HasSubstr;
using testing::ThrowsMessage;

TEST(Selection, RecordsThatOverflowTheBufferAreAllDeliveredAndCountedOnce) {
  // Many rows without a record let the batches grow, and then every pair passes.
  Random random(5);
  Vectors<float> input = random_values<float>(random, 100, 30, false);
  input.resize(300, std::vector<float>(30, 0.3F));
  const Selection selection{.thresholds = {0.99}, .histogram = true};
  expect_same(run(input, Ps(), selection, {.memory = 1 << 20}), reference(input, Ps(), selection));
}

TEST(Selection, TopInsideATieKeepsTheFirstByIndex) {
  const Outcome outcome = run(Vectors<float>(200, {1, 2, 3}), Ps(), {.top = 3}, {.memory = 5000});
  expect_same(outcome, {.records = {{0, 1, -1, 1, 3}, {0, 2, -1, 1, 3}, {0, 3, -1, 1, 3}},
                        .histogram = {},
                        .cut_in_tie = true});
}

TEST(Selection, TopLargerThanTheResultKeepsAll) {
  EXPECT_EQ(run(spell({"012", "210"}), Ccc(), {.top = std::numeric_limits<Index>::max()}).records.size(), 4);
}

TEST(Selection, TopThatCannotBeHeldIsRefused) {
  const Vectors<float> input(2000, {1});
  EXPECT_THAT([&] { run(input, Ps(), {.top = 1'000'000}, {.memory = 1 << 20}); },
              ThrowsMessage<Error>(HasSubstr("raise --memory")));
}

TEST(Selection, CometGivesNanForTwoZeroVectorsUnlessSelecting) {
  const Vectors<float> input{{0, 0}, {0, 0}, {1, 2}};
  const Outcome all = run(input, Ps(), {.undefined = Undefined::as_comet});
  ASSERT_EQ(all.records.size(), 3);
  EXPECT_TRUE(std::isnan(all.records[0].value));
  EXPECT_EQ(all.summary.undefined, 1);
  EXPECT_EQ(run(input, Ps(), {.thresholds = {0}, .undefined = Undefined::as_comet}).records.size(), 0);
  EXPECT_EQ(run(input, Ps(), {.top = 3, .undefined = Undefined::as_comet}).records.size(), 2);
}

TEST(Sources, PaddingOfTheLastWordIsIgnored) {
  const std::vector<CallWord> words{0b11'01'00, 0b11'11'00};
  expect_same(run(MemorySource<CallWord>(words, 2, 3), Ccc(), {}),
              reference(spell({"012", "022"}), Ccc(), {}));
}

TEST(Sources, NoVectorsGiveNoRecords) { expect_same(run(MemorySource<CallWord>({}, 0, 3), Ccc(), {}), {}); }

TEST(Sources, NoSamplesAreRefused) {
  EXPECT_THAT([] { run(MemorySource<float>({}, 2, 0), Ps(), {}); },
              ThrowsMessage<Error>(HasSubstr("0 samples")));
}

TEST(Sources, ValuesThatPsCannotTakeAreNamed) {
  for (const double bad : {-1.0, std::nan(""), std::numeric_limits<double>::infinity()}) {
    const Vectors<double> input{{1, 2, 3}, {1, 2, bad}};
    EXPECT_THAT([&] { run(input, Ps(), {}); }, ThrowsMessage<Error>(HasSubstr("vector 1, sample 2")));
  }
  const Vectors<double> huge{{1e308, 1e308}, {1, 1}};
  EXPECT_THAT([&] { run(huge, Ps(), {}); }, ThrowsMessage<Error>(HasSubstr("too large")));
}

class WatchedSource final : public BlockSource<float> {
 public:
  mutable std::vector<Range> reads;

  [[nodiscard]] Index vector_count() const override { return 64; }
  [[nodiscard]] Index sample_count() const override { return 2; }
  void read(Range vectors, std::span<float> block) const override {
    reads.push_back(vectors);
    std::ranges::fill(block, 1);
  }
};

TEST(Sources, AnInputThatFitsIsReadOnce) {
  const WatchedSource source;
  EXPECT_EQ(run(source, Ps(), {.thresholds = {2}}, {.memory = 15'000}).summary.blocks, 1);
  Index next = 0;
  for (const Range read : source.reads) EXPECT_EQ(read.begin, std::exchange(next, read.end));
  EXPECT_EQ(next, 64);
}

TEST(Sources, TheNextBlockIsReadDuringTheTileBefore) {
  const WatchedSource source;
  std::vector<Index> read_by_tile;
  const auto note = [&](Index /*done*/, Index /*total*/) { read_by_tile.push_back(source.reads.back().end); };
  EXPECT_EQ(
      run(source, Ps(), {.thresholds = {2}}, {.memory = 1, .progress = note, .prune = false}).summary.blocks,
      8);
  // The first tile needs only the first block of eight vectors, and the second tile only two blocks.
  EXPECT_EQ(read_by_tile.at(0), 16);
  EXPECT_EQ(read_by_tile.at(1), 24);
}

TEST(Progress, RisesToAllPairs) {
  std::vector<Index> reports;
  const auto report = [&](Index done, Index total) {
    EXPECT_EQ(total, 50 * 49 / 2);
    reports.push_back(done);
  };
  run(Vectors<float>(50, {1}), Ps(), {}, {.memory = 1, .progress = report});
  ASSERT_GT(reports.size(), 1);
  EXPECT_TRUE(std::ranges::is_sorted(reports));
  EXPECT_EQ(reports.back(), 50 * 49 / 2);
}

TEST(Settings, MistakesAreUsageErrors) {
  EXPECT_THROW(check_settings(Ccc(), {.thresholds = {0.1, 0.2}}, {}), UsageError);
  EXPECT_THROW(check_settings(Ccc(), {.thresholds = {0.1, -1, 0.3, 0.4}}, {}), UsageError);
  EXPECT_THROW(check_settings(Ccc(), {.thresholds = {std::nan("")}}, {}), UsageError);
  EXPECT_THROW(check_settings(Ccc{.multiplier = -1}, {}, {}), UsageError);
  EXPECT_THROW(check_settings(Ccc{.multiplier = 1e6}, {.histogram = true}, {}), UsageError);
  EXPECT_THROW(check_settings(Duo{.param = std::nan("")}, {}, {}), UsageError);
  EXPECT_THROW(check_settings(Duo(), {.top = 0}, {}), UsageError);
  EXPECT_THROW(check_settings(Duo(), {}, {.memory = 0}), UsageError);
  EXPECT_THROW(check_settings(Ps(), {.thresholds = {0.1, 0.2, 0.3, 0.4}}, {}), UsageError);
}

TEST(Settings, AKernelThatCannotRunIsAnErrorThatListsTheOthers) {
  EXPECT_THAT([] { check_settings(Ccc(), {}, {.kernel = "abacus"}); },
              ThrowsMessage<UsageError>(HasSubstr("portable")));
  for (const KernelInfo& kernel : available_kernels()) {
    if (kernel.runs_ps) continue;
    EXPECT_THAT([&] { check_settings(Ps(), {}, {.kernel = kernel.name}); },
                ThrowsMessage<UsageError>(HasSubstr("cannot compute this metric")));
  }
}

}  // namespace
}  // namespace komet::test
