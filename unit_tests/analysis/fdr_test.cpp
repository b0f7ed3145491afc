#include <algorithm>
#include <array>
#include <map>
#include <set>
#include <vector>

#include <gmock/gmock.h>

#include <komet/analysis/detail/shuffled_source.hpp>
#include <komet/analysis/fdr.hpp>
#include <komet/analysis/network.hpp>
#include <komet/core/memory_source.hpp>
#include <komet/metrics/detail/search.hpp>

namespace komet::test {
namespace {

using detail::Random;
using detail::ShuffledSource;

constexpr Index bloc_size = 4;

struct Design {
  Index vectors = 40;
  Index samples = 192;
  Index planted = 0;      ///< The first vectors, in blocs of near copies.
  double divergence = 0;  ///< How much commoner every allele is in the odd samples.
  double missing = 0;
};

class Cohort {
 public:
  Cohort(const Design& design, std::uint64_t seed)
      : design_(design),
        length_(vector_length<CallWord>(design.samples)),
        words_(design.vectors * length_, missing_word) {
    Random random(seed, 0);
    for (Index vector = 0; vector < design.vectors; ++vector) {
      for (Index sample = 0; sample < design.samples; ++sample) {
        const double frequency = 0.5 + (sample % 2 == 0 ? -0.5 : 0.5) * design.divergence;
        const int copies = (random.uniform() < frequency) + (random.uniform() < frequency);
        Call call = std::array{Call::low, Call::middle, Call::high}[copies];
        if (vector < design.planted && vector % bloc_size != 0 && random.uniform() < 0.9) {
          call = get_call(&words_[(vector - vector % bloc_size) * length_], sample);
        }
        set_call(&words_[vector * length_], sample, random.uniform() < design.missing ? Call::missing : call);
      }
    }
  }

  [[nodiscard]] MemorySource<CallWord> source() const { return {words_, design_.vectors, design_.samples}; }

 private:
  Design design_;
  Index length_;
  std::vector<CallWord> words_;
};

std::vector<CallWord> read(const CallSource& source, Range vectors) {
  std::vector<CallWord> words(vectors.size() * vector_length<CallWord>(source.sample_count()));
  source.read(vectors, words);
  return words;
}

std::vector<Record> records_above(const CallSource& source, double threshold) {
  std::vector<Record> all;
  const ResultSink sink = [&](std::span<const Record> records) {
    all.insert(all.end(), records.begin(), records.end());
  };
  detail::search(2, source, Ccc(), {.thresholds = {threshold}}, sink, {});
  return all;
}

std::vector<Record> discoveries(const CallSource& source, const Permutations& permutations, double fdr) {
  const std::optional<FdrRow> row = choose_threshold(estimate_fdr(2, source, Ccc(), permutations), fdr);
  return row ? records_above(source, row->threshold) : std::vector<Record>();
}

std::vector<int> odd_and_even(Index samples) {
  std::vector<int> groups(samples);
  for (Index sample = 1; sample < samples; sample += 2) groups[sample] = 1;
  return groups;
}

TEST(ShuffledSource, KeepsGroupsAndGapsAndIgnoresBlocks) {
  const Cohort cohort({.vectors = 5, .samples = 70, .divergence = 0.6, .missing = 0.1}, 1);
  const MemorySource<CallWord> source = cohort.source();
  const std::vector<int> groups = odd_and_even(70);
  const ShuffledSource<CallWord> shuffled(source, {7, 0, groups, true});
  const std::vector<CallWord> before = read(source, {3, 4});
  const std::vector<CallWord> after = read(shuffled, {3, 4});
  EXPECT_NE(after, before);
  EXPECT_TRUE(std::ranges::equal(after, std::span<const CallWord>(read(shuffled, {0, 5})).subspan(9, 3)));
  EXPECT_NE(after, read(ShuffledSource<CallWord>(source, {7, 1, groups, true}), {3, 4}));
  EXPECT_NE(after, read(ShuffledSource<CallWord>(source, {8, 0, groups, true}), {3, 4}));

  std::array<std::multiset<std::pair<Index, Call>>, 2> calls;
  for (Index sample = 0; sample < 96; ++sample) {
    calls[0].emplace(sample % 2, get_call(before.data(), sample));
    calls[1].emplace(sample % 2, get_call(after.data(), sample));
    EXPECT_EQ(get_call(after.data(), sample) == Call::missing,
              get_call(before.data(), sample) == Call::missing);
  }
  EXPECT_EQ(calls[0], calls[1]);
}

TEST(ShuffledSource, GivesEveryOrderEquallyOften) {
  constexpr Index vectors = 6000;
  std::vector<float> cells;
  for (Index vector = 0; vector < vectors; ++vector) cells.insert(cells.end(), {0, 1, 2});
  std::vector<float> shuffled(cells.size());
  const MemorySource<float> source(cells, vectors, 3);
  ShuffledSource<float>(source, {}).read({0, vectors}, shuffled);
  std::map<float, int> orders;
  for (Index vector = 0; vector < vectors; ++vector)
    ++orders[3 * shuffled[3 * vector] + shuffled[3 * vector + 1]];
  ASSERT_EQ(orders.size(), 6);
  for (const auto& [order, count] : orders) EXPECT_NEAR(count, 1000, 120);
}

TEST(Fdr, CountsWhatRunsWouldFind) {
  // The second has so many real edges that the table must go below its first floor.
  for (const Design& design :
       {Design{.vectors = 130, .planted = 8}, Design{.vectors = 330, .divergence = 0.8}}) {
    const Cohort cohort(design, 2);
    const MemorySource<CallWord> source = cohort.source();
    const std::vector<FdrRow> table =
        estimate_fdr(2, source, Ccc(), {.rounds = 2, .seed = 5, .stratify = false}, {.thresholds = {0.5432}});
    EXPECT_GT(table.front().threshold, 0);
    EXPECT_GT(table.front().fdr, 0.45);
    EXPECT_EQ(table.back().real, 0);
    const auto own = std::ranges::find(table, 0.5432, &FdrRow::threshold);
    ASSERT_NE(own, table.end());
    for (const FdrRow& row : {table.front(), *own, *(own + 20)}) {
      EXPECT_EQ(row.real, records_above(source, row.threshold).size());
      std::size_t shuffled = 0;
      for (const Index round : {0, 1})
        shuffled += records_above(ShuffledSource<CallWord>(source, {5, round}), row.threshold).size();
      EXPECT_EQ(2 * row.expected_false, static_cast<double>(shuffled));
      EXPECT_DOUBLE_EQ(row.fdr, std::min(1.0, (row.expected_false + 0.5) / static_cast<double>(row.real)));
    }
  }
}

TEST(Fdr, FindsPlantedBlocsAndHoldsItsRate) {
  constexpr Index planted = 16;
  constexpr int seeds = 40;
  double false_shares = 0;
  for (int seed = 0; seed < seeds; ++seed) {
    const Cohort cohort({.planted = planted}, seed);
    std::vector<Record> found = discoveries(cohort.source(), {.rounds = 4, .seed = 100U + seed}, 0.2);
    const auto all = static_cast<double>(found.size());
    const auto is_false = [](const Record& edge) {
      return edge.j >= planted || edge.i / bloc_size != edge.j / bloc_size;
    };
    false_shares += static_cast<double>(std::erase_if(found, is_false)) / all;

    Network network;
    network.add(found);
    const std::vector<Bloc> blocs = network.blocs();
    ASSERT_EQ(blocs.size(), 2 * planted / bloc_size) << "one for each allele, with seed " << seed;
    EXPECT_EQ(blocs.back().nodes.size(), bloc_size);
  }
  // The mean's standard error is 0.01.
  EXPECT_LT(false_shares / seeds, 0.22);
  EXPECT_GT(false_shares / seeds, 0.12) << "it is far more cautious than was asked";
}

TEST(Fdr, NearlyAlwaysReportsNothingInNoise) {
  int with_findings = 0;
  for (unsigned seed = 0; seed < 40; ++seed) {
    with_findings +=
        !discoveries(Cohort({.vectors = 20, .missing = 0.02}, seed).source(), {.seed = seed}, 0.05).empty();
  }
  EXPECT_LE(with_findings, 3);
}

TEST(Fdr, ShufflingWithinGroupsDiscountsTheirDifferences) {
  const Cohort cohort({.divergence = 0.6}, 3);
  EXPECT_GT(discoveries(cohort.source(), {.stratify = false}, 0.05).size(), 1000);
  EXPECT_EQ(discoveries(cohort.source(), {}, 0.05).size(), 0);
  EXPECT_EQ(discoveries(cohort.source(), {.groups = odd_and_even(192)}, 0.05).size(), 0);
  EXPECT_THROW(discoveries(cohort.source(), {.groups = {0, 1}}, 0.05), UsageError);
}

}  // namespace
}  // namespace komet::test
