// Searches that several ranks share. Every rank runs every test, with the same random numbers.

#include <cstring>
#include <numeric>
#include <utility>

#include <fmt/format.h>
#include <gmock/gmock.h>

#include <komet/comm/detail/exchange.hpp>
#include <komet/comm/detail/ranks.hpp>
#include <komet/comm/detail/schedule.hpp>
#include <komet/core/detail/neighborhoods.hpp>
#include <komet/core/error.hpp>
#include <komet/metrics/detail/search.hpp>

#include "counted_job.hpp"
#include "jobs.hpp"
#include "support/world.hpp"

namespace komet::test {
namespace {

std::vector<Grid> all_grids() {
  std::vector<Grid> grids;
  for (int vectors = 1; vectors <= world().size(); ++vectors) {
    for (int fields = 1; vectors * fields <= world().size(); ++fields) {
      if (world().size() % (vectors * fields) == 0)
        grids.push_back({vectors, fields, world().size() / vectors / fields});
    }
  }
  return grids;
}

std::string name_of(const Grid& grid) {
  return fmt::format("grid {},{},{}", grid.vectors, grid.fields, grid.replicas);
}

/// Only rank 0 gets records.
void expect_same_here(Outcome outcome, const Result& expected) {
  if (world().rank() > 0) {
    EXPECT_TRUE(outcome.records.empty());
    outcome.records = expected.records;
  }
  expect_same(outcome, expected);
}

template <class Job>
class OnEveryGrid : public testing::Test {
 protected:
  void expect_reference(int way, Index vectors, Index samples, const Selection& selection, Index memory) {
    for (const Grid& grid : all_grids()) {
      SCOPED_TRACE(name_of(grid) + fmt::format(", {} x {}", vectors, samples));
      // Split samples may change the last bit of a sum of doubles that are not whole.
      const bool needs_counts = std::same_as<Job, PsJob<double>> && grid.fields > 1;
      const auto input =
          Job::input(random, vectors, samples, needs_counts ? 1 : static_cast<int>(random() % Job::kinds));
      Selection filtered = selection;
      add_random_filters(random, filtered, vectors, samples);
      const Tuning tuning{
          .memory = memory, .communicator = world(), .grid = grid, .overlap = random() % 4 > 0};
      expect_same_here(run(input, typename Job::Metric(), filtered, tuning, way),
                       reference(input, typename Job::Metric(), filtered, way));
    }
  }

  Random random{13};
};

TYPED_TEST_SUITE(OnEveryGrid, Jobs, );

TYPED_TEST(OnEveryGrid, Pairs) {
  this->expect_reference(2, 41, 230, {.thresholds = {0.6}, .histogram = true}, 1 << 26);
  this->expect_reference(2, 70, 150, {.thresholds = {0.7}, .top = 30}, 20'000);
}

TYPED_TEST(OnEveryGrid, Triples) {
  this->expect_reference(3, 17, 100, {.histogram = true}, 1 << 26);
  this->expect_reference(3, 29, 130, {.thresholds = {TypeParam::is_ps ? 0.8 : 0.5}, .top = 20}, 1);
}

TYPED_TEST(OnEveryGrid, FewerVectorsAndSamplesThanRanks) {
  this->expect_reference(2, 3, 2, {}, 1 << 26);
  this->expect_reference(3, 4, 2, {}, 1 << 26);
}

TEST(TestsOnEveryGrid, GiveTheRecordsOfOneRank) {
  Random random(15);
  for (const Grid& grid : all_grids()) {
    SCOPED_TRACE(name_of(grid));
    const Index samples = random() % 3 == 0 ? 20 : 230;
    const Vectors<Call> input = random_calls(random, 70, samples, pick(random, {0, 0.05}));
    const auto expect_as_alone = [&](const auto& metric, Selection selection) {
      if (random() % 2 == 0) {
        selection.places = random_places(random, 70, true);
        selection.window = 20;
      }
      const Outcome alone = run(input, metric, selection);
      const Outcome shared =
          run(input, metric, selection, {.memory = 20'000, .communicator = world(), .grid = grid});
      expect_same_here(shared, {alone.records, alone.summary.histogram.counts, alone.summary.undefined,
                                alone.summary.cut_in_tie});
      EXPECT_EQ(shared.summary.compared, alone.summary.compared);
    };
    expect_as_alone(Ld(), {.thresholds = {0.02}});
    expect_as_alone(Ld(), {.neighbors = 4});
    expect_as_alone(Ccc(), {.neighbors = 2});
    expect_as_alone(random_covariates(random, input, 3), {.top = 40, .histogram = random() % 2 == 0});
    expect_as_alone(random_status(random, samples, 0.3, 0.2), {.interactions = {.max_p = 0.1}});
  }
}

TEST(NeighborsOnEveryGrid, AreThoseOfOneRank) {
  Random random(15);
  for (const Grid& grid : all_grids()) {
    SCOPED_TRACE(name_of(grid));
    const Vectors<float> input = random_values<float>(random, 60, 90, grid.fields > 1);
    const Selection selection{.neighbors = 5};
    const Outcome alone = run(input, Ps(), selection);
    expect_same_here(run(input, Ps(), selection, {.memory = 20'000, .communicator = world(), .grid = grid}),
                     {alone.records, {}, alone.summary.undefined, false});
  }
}

TEST(Relay, BringsMoreRecordsThanItHoldsAtOnce) {
  Random random(14);
  const Vectors<Call> input = random_calls(random, 700, 10, 0);
  const Outcome outcome = run(input, Ccc(), {}, {.communicator = world()});
  EXPECT_EQ(outcome.summary.records, 2 * 700 * 699);
  if (world().rank() == 0) expect_same(outcome, reference(input, Ccc(), {}));
}

/// Long vectors of ones, which remembers what was read.
class WatchedSource final : public BlockSource<float> {
 public:
  mutable std::vector<std::pair<Range, Range>> reads;
  Index bad_vector = -1;

  WatchedSource(Index vectors, Index samples) : vectors_(vectors), samples_(samples) {}

  [[nodiscard]] Index vector_count() const override { return vectors_; }
  [[nodiscard]] Index sample_count() const override { return samples_; }
  void read(Range vectors, std::span<float> block) const override {
    read_part(vectors, {0, samples_}, block);
  }
  void read_part(Range vectors, Range elements, std::span<float> block) const override {
    if (vectors.begin <= bad_vector && bad_vector < vectors.end) throw Error("a bad vector");
    reads.emplace_back(vectors, elements);
    std::ranges::fill(block, 1);
  }

 private:
  Index vectors_;
  Index samples_;
};

TEST(Exchange, EachRankReadsOnlyItsOwnPart) {
  for (const Grid& grid : all_grids()) {
    SCOPED_TRACE(name_of(grid));
    // A block of these takes several messages.
    const WatchedSource source(50, 40'000);
    const Summary summary =
        run(source, Ps(), {.thresholds = {0.9}}, {.communicator = world(), .grid = grid}).summary;
    EXPECT_EQ(summary.records, 50 * 49 / 2);
    EXPECT_EQ(summary.bytes_exchanged > 0, grid.vectors > 1);
    const Range own = detail::share_of({0, 50}, grid.vectors, world().rank() / grid.fields % grid.vectors);
    EXPECT_FALSE(source.reads.empty());
    for (const auto& [vectors, elements] : source.reads) {
      EXPECT_EQ(detail::overlap_of(vectors, own), vectors);
      EXPECT_EQ(elements, detail::share_of({0, 40'000}, grid.fields, world().rank() % grid.fields));
    }
  }
}

TEST(Exchange, ALargeShareIsReadOnce) {
  if (world().size() > 2) return;
  const WatchedSource source(200'000, 1);
  // Its tiles, and so what counts as large, do not depend on the processor's caches.
  const Tuning tuning{.kernel = "portable", .communicator = world()};
  EXPECT_EQ(run(source, Ps(), {.thresholds = {2}}, tuning).summary.records, 0);
  EXPECT_EQ(source.reads.size(), 1);
}

TEST(Exchange, AKeptShareIsReadOnceThoughARequestComesFirst) {
  int reads = 0;
  detail::Exchange exchange(world().ranks(), world().size(), 1, [&](Range own, std::span<std::byte> block) {
    ++reads;
    block[0] = static_cast<std::byte>(own.begin);
  });
  exchange.summaries().follow({1, [](auto&&...) {}});
  exchange.keep_own_share();

  const int next = (world().rank() + 1) % world().size();
  std::byte vector{};
  std::byte summary{};
  exchange.read({next, next + 1}, {&vector, 1}, {&summary, 1});
  world().ranks().barrier();
  exchange.read_kept_share();
  exchange.finish();
  EXPECT_EQ(std::to_integer<int>(vector), next);
  EXPECT_EQ(reads, 1);
}

TEST(Exchange, OnlyItsOwnerSummarisesAVectorAndNoRankUploadsItTwice) {
  Random random(16);
  constexpr Index vectors = 48;
  const Vectors<Call> input = random_calls(random, vectors, 1100, 0.01);
  const Selection selection{.thresholds = {0.6}};
  for (const int way : {2, 3}) {
    const Result expected = reference(input, Ccc(), selection, way);
    for (const Grid& grid : all_grids()) {
      SCOPED_TRACE(name_of(grid));
      const CountedOutcome counted =
          run_counted(input, Ccc(), selection, {.communicator = world(), .grid = grid},
                      {.way = way, .as_on_card = random() % 2 == 0});
      expect_same_here(counted.outcome, expected);
      // Each of the rank's own vectors that any rank needed was read here.
      EXPECT_EQ(counted.summarised, vectors - std::ranges::count(counted.times_read, 0));
      EXPECT_LE(counted.summarised, detail::divide_up(vectors, grid.vectors));
      EXPECT_THAT(counted.times_read, testing::Each(testing::Le(grid.vectors)));
      EXPECT_LE(counted.uploaded, vectors);
      // Whatever is read, for this rank or another, is uploaded there.
      const Index read = std::accumulate(counted.times_read.begin(), counted.times_read.end(), Index{0});
      EXPECT_EQ(world().ranks().reduced(read - counted.uploaded, detail::Reduction::sum), 0);
    }
  }
}

std::vector<Record> gather_records(const std::vector<Record>& own) {
  std::vector<Record> all;
  for (const std::string& bytes :
       world().ranks().gather({reinterpret_cast<const char*>(own.data()), own.size() * sizeof(Record)})) {
    for (std::size_t place = 0; place < bytes.size(); place += sizeof(Record)) {
      std::memcpy(&all.emplace_back(), &bytes[place], sizeof(Record));
    }
  }
  return all;
}

TEST(UnitList, TwoRunsOnOtherGridsAndBudgetsMakeTheWhole) {
  Random random(15);
  const std::vector<Grid> grids = all_grids();
  const Vectors<Call> input = random_calls(random, 45, 100, 0.01);
  const std::vector<CallWord> words = flatten(input);
  const MemorySource<CallWord> source(words, 45, 100);
  const Selection selection{.top = 60, .histogram = true};

  for (const int way : {2, 3}) {
    const Index count = detail::Schedule(way, 45, 4).unit_count();
    std::vector<Record> records;
    std::vector<Index> times_done(count);
    std::vector<Index> histogram(Index{4500} * (way + 2));
    const auto finish = [&](Index unit, const detail::UnitCounts& counts) {
      ++times_done[unit];
      std::ranges::transform(histogram, counts.histogram.counts, histogram.begin(), std::plus());
    };
    const auto sink = [&](std::span<const Record> batch) {
      records.insert(records.end(), batch.begin(), batch.end());
    };
    for (const auto& [units, memory] :
         {std::pair(std::vector<Range>{{0, 2}, {5, 6}}, 1 << 26), {{{2, 5}, {6, count}}, 1}}) {
      const detail::UnitList list{4, units, finish};
      detail::search(way, source, Ccc(), selection, sink,
                     {.memory = memory, .communicator = world(), .grid = grids[random() % grids.size()]},
                     &list);
    }

    world().ranks().reduce(std::span(times_done), detail::Reduction::sum);
    world().ranks().reduce(std::span(histogram), detail::Reduction::sum);
    records = gather_records(records);
    if (world().rank() > 0) continue;
    const Result expected = reference(input, Ccc(), {.top = 61, .histogram = true}, way);
    std::ranges::sort(records, in_rank_order);
    records.resize(61);
    EXPECT_EQ(records, expected.records);
    EXPECT_EQ(histogram, expected.histogram);
    EXPECT_THAT(times_done, testing::Each(1));
  }
}

/// What a store's reader makes of the candidates that the units gave.
std::vector<Record> chosen_from(std::vector<Record> candidates, const Selection& selection, Index vectors) {
  if (selection.top) {
    std::ranges::sort(candidates, in_rank_order);
    candidates.resize(*selection.top);
    return candidates;
  }
  detail::Neighborhoods near(vectors, *selection.neighbors);
  near.add(candidates);
  std::vector<Record> chosen;
  near.give([&](std::span<const Record> some) { chosen.insert(chosen.end(), some.begin(), some.end()); });
  std::ranges::sort(chosen, in_index_order);
  return chosen;
}

TEST(SharedFloors, LeaveARankFewerCandidatesThanItsOwnWould) {
  Random random(17);
  // Every rank gets equally many units of these.
  const Index blocks = Index{8} * world().size();
  const Index vectors = 8 * blocks;
  const Vectors<Call> input = random_calls(random, vectors, 200, 0);
  const std::vector<CallWord> words = flatten(input);
  const MemorySource<CallWord> source(words, vectors, 200);
  const auto in_step = world().ranks().split(0);

  for (const Selection& selection : {Selection{.top = 100}, Selection{.neighbors = 2}}) {
    std::vector<Record> candidates;
    const auto sink = [&](std::span<const Record> some) {
      candidates.insert(candidates.end(), some.begin(), some.end());
    };
    detail::UnitList own{blocks};
    const detail::UnitList all{blocks,
                               {{0, detail::Schedule(2, vectors, blocks).unit_count()}},
                               [&](Index unit, const detail::UnitCounts& /*counts*/) {
                                 own.units.push_back({unit, unit + 1});
                                 // Or else a rank could be done before it has heard from another.
                                 in_step->barrier();
                               }};
    detail::search(2, source, Ld(), selection, sink,
                   {.communicator = world(), .grid = Grid{world().size(), 1, 1}}, &all);
    const std::vector<Record> shared = gather_records(std::exchange(candidates, {}));
    detail::search(2, source, Ld(), selection, sink, {}, &own);
    const std::vector<Record> unshared = gather_records(candidates);
    if (world().rank() > 0) continue;
    EXPECT_LT(std::ssize(shared), std::ssize(unshared) * 9 / 10);
    EXPECT_EQ(chosen_from(shared, selection, vectors), chosen_from(unshared, selection, vectors));
  }
}

/// It comes last, as the ranks are of no use afterwards.
TEST(Failure, OfOneRankReachesAll) {
  WatchedSource source(200, 5000);
  source.bad_vector = 199;
  EXPECT_THAT([&] { run(source, Ps(), {}, {.memory = 1, .communicator = world()}); },
              testing::ThrowsMessage<Error>(testing::EndsWith("a bad vector")));
}

}  // namespace
}  // namespace komet::test
