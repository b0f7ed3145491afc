#include "neighbors.hpp"

#include <komet/core/error.hpp>

#include "statistics.hpp"

namespace komet::test {
namespace {

template <class Sample, class Metric>
void expect_nearest(Random& random, const Vectors<Sample>& input, const Metric& metric, double threshold) {
  Selection selection{.histogram = random() % 6 == 0};
  if (random() % 3 == 0) selection.thresholds = {threshold};
  add_random_filters(random, selection, std::ssize(input), std::ssize(input[0]));
  if (!selection.places.empty() && random() % 2 == 0) selection.window = 40;
  const Outcome all = run(input, metric, selection);

  selection.neighbors = static_cast<Index>(pick(random, {1, 2, 5, 15, 1e12}));
  const std::vector<Tuning> tunings =
      all_tunings(std::same_as<Metric, Ps>, random() % 2 == 0 ? 60'000 : 1 << 26);
  Tuning tuning =
      random() % 2 == 0 ? tunings[random() % tunings.size()] : Tuning{.memory = tunings[0].memory};
  tuning.prune = random() % 4 > 0;
  const Outcome near = run(input, metric, selection, tuning);
  EXPECT_EQ(near.records, nearest_of(all.records, *selection.neighbors));
  EXPECT_EQ(near.summary.undefined, all.summary.undefined);
  EXPECT_EQ(near.summary.histogram.counts, all.summary.histogram.counts);
}

TEST(Neighbors, AreThoseThatSortingFinds) {
  Random random(61);
  for (int number = 0; number < 16 && !HasFailure(); ++number) {
    SCOPED_TRACE(number);
    const auto vectors = 1 + static_cast<Index>(random() % 110);
    // Few samples give many ties, and many let a product stop early.
    const auto samples = static_cast<Index>(pick(random, {4, 70, 4200}));
    const Vectors<Call> calls = number % 4 == 0
                                    ? rare_calls(random, vectors, samples, 0.01)
                                    : random_calls(random, vectors, samples, pick(random, {0, 0.02, 0.5}));
    expect_nearest(random, calls, Ccc{.param = pick(random, {2.0 / 3, 2.0 / 3, 3})}, 0.5);
    expect_nearest(random, calls, Duo(), 0.4);
    expect_nearest(random, calls, samples > 4 && number % 2 == 0 ? random_covariates(random, calls, 2) : Ld(),
                   0.05);
    expect_nearest(random, random_values<float>(random, vectors, samples / 8 + 3, number % 2 == 0), Ps(),
                   0.4);
    expect_nearest(random, random_values<double>(random, vectors, samples / 8 + 3, number % 3 == 0), Ps(),
                   0.4);
  }
}

TEST(Neighbors, TiesGoToTheLowerNumber) {
  const Vectors<float> same(4, {1, 2, 3});
  const std::vector<Record> expected{{.i = 0, .j = 1, .value = 1, .shared = 3},
                                     {.i = 0, .j = 2, .value = 1, .shared = 3},
                                     {.i = 0, .j = 3, .value = 1, .shared = 3}};
  EXPECT_EQ(run(same, Ps(), {.neighbors = 1}).records, expected);
}

TEST(Neighbors, TheirRisingBarsPrune) {
  Random random(62);
  // Families of four near copies, whose sums differ a thousandfold in all.
  Vectors<float> input;
  for (int family = 0; family < 150; ++family) {
    std::vector<float> values(300);
    for (float& value : values)
      value = static_cast<float>(random() % 1000) * std::pow(1.05F, static_cast<float>(family));
    for (int member = 0; member < 4; ++member) input.emplace_back(values)[member] *= 1.5F;
  }
  const auto search = [&](bool prune) {
    return run(input, Ps(), {.neighbors = 3}, {.memory = 2'000'000, .prune = prune});
  };
  const Outcome pruned = search(true);
  const Outcome whole = search(false);
  EXPECT_EQ(std::ssize(pruned.records), 150 * 6);
  EXPECT_EQ(pruned.records, whole.records);
  EXPECT_LT(pruned.summary.multiplied, 0.8 * whole.summary.multiplied);
}

TEST(Neighbors, RefuseWhatHasNone) {
  Random random(63);
  const Vectors<Call> input = random_calls(random, 5, 20, 0);
  EXPECT_THROW(run(input, Ccc(), {.neighbors = 0}), UsageError);
  EXPECT_THROW(run(input, Ccc(), {.top = 3, .neighbors = 2}), UsageError);
  EXPECT_THROW(run(input, Ccc(), {.neighbors = 2}, {}, 3), UsageError);
  EXPECT_THROW(run(input, random_status(random, 20, 0.5), {.neighbors = 2}), UsageError);
  EXPECT_THROW(run(random_calls(random, 2000, 4, 0), Ccc(), {.neighbors = 1999}, {.memory = 1 << 20}), Error);
}

/// The SIMD kernels have a product of their own for a run that keeps every pair.
TEST(AllPairsOfPs, HaveTheBitsOfPairsScoredAlone) {
  Random random(64);
  for (const auto& [vectors, samples] : {std::pair{3, 1}, {170, 13}, {90, 2049}, {66, 32'768}}) {
    const auto expect_same_bits = [&](const auto& input) {
      const std::vector<Record> alone = run(input, Ps(), {.top = 1 << 20}).records;
      for (const Tuning& tuning : all_tunings(true)) {
        if (!tuning.kernel.starts_with("simd-") || tuning.layout != Layout::soa) continue;
        std::vector<Record> tiled = run(input, Ps(), {}, tuning).records;
        std::ranges::sort(tiled, in_rank_order);
        EXPECT_EQ(tiled, alone) << tuning.kernel;
      }
    };
    expect_same_bits(random_values<double>(random, vectors, samples, false));
    if (samples < 10'000) expect_same_bits(random_values<float>(random, vectors, samples, false));
  }
}

TEST(AllPairsOfPs, HaveTheSameDistancesOnEveryInstructionSet) {
  Random random(65);
  for (const auto& [vectors, samples] : {std::pair{2, 1}, {131, 13}, {70, 700}}) {
    const Vectors<float> input = random_values<float>(random, vectors, samples, false);
    const std::vector<Record> exact = run(input, Ps(), {}).records;
    std::vector<double> first;
    for (const Tuning& tuning : all_tunings(true)) {
      if (!tuning.kernel.starts_with("simd")) continue;
      std::vector<double> values(vectors * (vectors - 1) / 2, -1);
      const detail::DistanceList list{values, vectors};
      for (const Record& pair : run(input, Ps(), {.distances = list}, tuning).records)
        list.at(pair.i, pair.j) = 1 - pair.value;
      for (const Record& pair : exact) ASSERT_NEAR(list.at(pair.i, pair.j), 1 - pair.value, 1e-6);
      if (first.empty()) first = values;
      EXPECT_EQ(values, first) << tuning.kernel;
    }
  }
}

}  // namespace
}  // namespace komet::test
