// Default runs on genotypes with known links, and one nuisance each.

#include "findings.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <map>
#include <set>
#include <string>
#include <utility>

#include <fmt/format.h>
#include <gmock/gmock.h>

#include <komet/analysis/detail/partition.hpp>
#include <komet/analysis/fdr.hpp>
#include <komet/analysis/strata.hpp>
#include <komet/core/memory_source.hpp>
#include <komet/io/detail/synthetic/random.hpp>
#include <komet/io/input.hpp>
#include <komet/metrics/detail/search.hpp>

#include "support/scratch_folder.hpp"
#include "support/test_data.hpp"

namespace komet::test {
namespace {

class Genotypes {
 public:
  Genotypes(Index variants, Index samples, std::uint64_t seed)
      : variants_(variants),
        samples_(samples),
        length_(vector_length<CallWord>(samples)),
        words_(variants * length_, missing_word),
        random_(seed, 0) {
    for (Index variant = 0; variant < variants; ++variant) draw(variant, {random_.uniform(0.2, 0.8)});
  }

  /// The samples belong to the populations in turn.
  void draw(Index variant, const std::vector<double>& frequencies) {
    for (Index sample = 0; sample < samples_; ++sample) {
      const double frequency = frequencies[sample % frequencies.size()];
      const int copies = int{random_.uniform() < frequency} + int{random_.uniform() < frequency};
      set(variant, sample, std::array{Call::low, Call::middle, Call::high}[copies]);
    }
  }

  void divide_into_three_populations() {
    for (Index variant = 0; variant < variants_; ++variant)
      draw(variant, {random_.uniform(0.2, 0.8), random_.uniform(0.2, 0.8), random_.uniform(0.2, 0.8)});
  }

  void link(Index from, Index to, double share = 0.9) {
    for (Index sample = 0; sample < samples_; ++sample) {
      if (random_.uniform() < share) set(to, sample, get_call(&words_[from * length_], sample));
    }
    links.emplace(from, to);
  }

  void set(Index variant, Index sample, Call call) { set_call(&words_[variant * length_], sample, call); }

  [[nodiscard]] MemorySource<CallWord> source() const { return {words_, variants_, samples_}; }

  /// 100 to a chromosome, 50 kb apart.
  [[nodiscard]] Labels labels() const {
    Labels labels;
    for (Index variant = 0; variant < variants_; ++variant) {
      labels.chromosomes.push_back(std::to_string(1 + variant / 100));
      labels.positions.push_back(variant % 100 * 50'000);
    }
    return labels;
  }

  Pairs links;

 private:
  Index variants_;
  Index samples_;
  Index length_;
  std::vector<CallWord> words_;
  Random random_;
};

TEST(Findings, AreNotAncestry) {
  Genotypes cohort(300, 300, 1);
  cohort.divide_into_three_populations();
  for (Index variant = 0; variant < 10; ++variant) cohort.link(variant, 150 + variant);
  const Strata strata = choose_strata(cohort.source(), Ccc());
  EXPECT_EQ(strata.basis, Strata::Basis::ancestry);
  EXPECT_EQ(strata.components, 2);
  std::map<int, std::set<Index>> populations;
  for (Index sample = 0; sample < 300; ++sample) populations[strata.of_sample[sample]].insert(sample % 3);
  for (const auto& stratum : populations) EXPECT_EQ(stratum.second.size(), 1);

  expect_links(findings(cohort.source(), Ccc(), cohort.labels()), cohort.links);
  EXPECT_GT(findings(cohort.source(), Ccc(), cohort.labels(), {.rounds = 2, .stratify = false}).size(), 1000);
}

TEST(Findings, OfTriplesAreNotAncestryEither) {
  Genotypes cohort(100, 192, 2);
  cohort.divide_into_three_populations();
  Selection some{.in_second_set = std::vector<bool>(100)};
  some.in_second_set[0] = true;
  EXPECT_THAT(findings(cohort.source(), Ccc(), {}, {.rounds = 3}, some, 3), testing::IsEmpty());
}

TEST(Findings, AreNotBatchesOfMissingCalls) {
  Genotypes cohort(300, 400, 3);
  cohort.divide_into_three_populations();
  for (Index variant = 0; variant < 10; ++variant) cohort.link(variant, 150 + variant);
  for (Index variant = 0; variant < 300; variant += 2) {
    for (Index sample = 0; sample < 160; ++sample) cohort.set(variant, sample, Call::missing);
  }
  expect_links(findings(cohort.source(), Ccc()), cohort.links);
}

TEST(Findings, FarApartDoNotRideOnLinkedNeighbours) {
  Genotypes cohort(400, 200, 4);
  for (Index variant = 0; variant < 400; ++variant) {
    if (variant % 10 != 0) cohort.link(variant - 1, variant);
  }
  const auto distant = [](const Record& record) { return record.j - record.i > 20; };
  const std::vector<Record> records = findings(cohort.source(), Ccc(), cohort.labels());
  EXPECT_TRUE(std::ranges::includes(pairs_of(records), cohort.links));
  EXPECT_EQ(std::ranges::count_if(records, distant), 0);
  EXPECT_GT(std::ranges::count_if(findings(cohort.source(), Ccc()), distant), 30) << "without the positions";
}

TEST(Findings, OfUnknownDistanceLoosenNeitherTheNearNorThoseBetweenChromosomes) {
  Genotypes cohort(400, 200, 4);
  for (Index variant = 0; variant < 400; ++variant) {
    if (variant % 10 != 0) cohort.link(variant - 1, variant);
  }
  Labels labels = cohort.labels();
  for (Index variant = 0; variant < 400; variant += 3) {
    labels.positions[variant] = 0;
    if (variant % 2 == 0) labels.chromosomes[variant] = "0";
  }
  const std::vector<Record> records = findings(cohort.source(), Ccc(), labels);
  EXPECT_TRUE(std::ranges::includes(pairs_of(records), cohort.links));
  const auto joins_chromosomes = [](const Record& record) {
    return record.i % 6 != 0 && record.j % 6 != 0 && record.i / 100 != record.j / 100;
  };
  EXPECT_EQ(std::ranges::count_if(records, joins_chromosomes), 0);
}

TEST(Findings, AreNotMadeByStrataOfLinkage) {
  // Among so many samples, components that mix the runs of neighbours stand far above noise.
  Genotypes cohort(400, 3000, 10);
  for (Index variant = 0; variant < 400; ++variant) {
    if (variant % 4 != 0) cohort.link(variant - 1, variant);
  }
  EXPECT_EQ(choose_strata(cohort.source(), Ccc()).basis, Strata::Basis::none);
}

TEST(Findings, IncludeRareAllelesButNotSingletonsThatMeet) {
  Genotypes cohort(300, 900, 5);
  for (Index variant = 0; variant < 20; ++variant) {
    cohort.draw(variant, {0.008 + 0.002 * static_cast<double>(variant)});
    cohort.link(variant, 150 + variant, 1);
  }
  for (Index variant = 200; variant < 300; ++variant) {
    cohort.draw(variant, {0});
    cohort.set(variant, variant == 299 ? 200 : variant, Call::middle);
  }
  const std::vector<Record> records = findings(cohort.source(), Ccc());
  expect_links(records, cohort.links);
  EXPECT_FALSE(pairs_of(records).contains({200, 299}));
}

TEST(Findings, MayBeOneStrongLinkOrABlocThatLeadsTheComponents) {
  Genotypes cohort(200, 300, 6);
  cohort.link(3, 150);
  EXPECT_EQ(pairs_of(findings(cohort.source(), Ccc())), cohort.links);
  for (Index variant = 4; variant < 50; ++variant) cohort.link(variant % 2, variant);
  EXPECT_EQ(choose_strata(cohort.source(), Ccc()).basis, Strata::Basis::none);
}

TEST(Findings, OfABlocAreNotTakenForMoreAncestry) {
  for (std::uint64_t seed = 0; seed < 5; ++seed) {
    Genotypes cohort(400, 400, seed);
    cohort.divide_into_three_populations();
    for (Index variant = 1; variant < 14; ++variant) cohort.link(0, variant, 1);
    EXPECT_EQ(choose_strata(cohort.source(), Ccc()).components, 2) << seed;
  }
}

TEST(Findings, AreRareInNoise) {
  int with_rows = 0;
  for (std::uint64_t seed = 0; seed < 20; ++seed) {
    const Genotypes cohort(30, 100, seed);
    with_rows += findings(cohort.source(), Ccc(), cohort.labels()).empty() ? 0 : 1;
  }
  EXPECT_LE(with_rows, 1);
}

TEST(Findings, HaveTheLowestRateThatWouldKeepThem) {
  Genotypes cohort(150, 200, 7);
  for (Index variant = 0; variant < 60; ++variant)
    cohort.link(variant, 75 + variant, 0.2 + 0.005 * static_cast<double>(variant));
  const std::vector<Record> records = findings(cohort.source(), Ccc());
  const std::vector<FdrRow> table = calibrate(2, cohort.source(), Ccc(), {}, 0.05).classes.at(0).rows;
  std::set<float> rates;
  for (const Record& record : records) {
    double least = 1;
    for (const FdrRow& row : table) least = row.threshold < record.score ? std::min(least, row.fdr) : least;
    EXPECT_EQ(record.q, static_cast<float>(least));
    rates.insert(record.q);
  }
  ASSERT_GT(rates.size(), 10);
  EXPECT_GT(*rates.begin(), 0);
  EXPECT_LE(*rates.rbegin(), 0.05F);
}

TEST(Findings, RepeatOnlyTheRoundsThatTheLogLacks) {
  Genotypes cohort(60, 100, 8);
  cohort.link(0, 1);
  std::map<Index, std::string> kept;
  int searches = 0;
  const Permutations logged{
      .log = {
          [&](Index search) { return kept.contains(search) ? std::optional(kept[search]) : std::nullopt; },
          [&](Index search, const std::string& bytes) { kept[search] = bytes, ++searches; }}};
  const std::vector<Record> records = findings(cohort.source(), Ccc(), {}, logged);
  EXPECT_EQ(std::exchange(searches, 0), 11);
  kept.erase(10);
  kept[4] = kept[3];
  EXPECT_EQ(findings(cohort.source(), Ccc(), {}, logged), records);
  EXPECT_EQ(searches, 2);
}

TEST(Partition, CutsInTheGapsAndLeavesEqualPointsTogether) {
  const detail::Points line{1, {5, 0, 0.1, 5, 0.2, 0.3, 0.4, 40, 0.5}};
  const auto sorted_parts = [&](const std::vector<Index>& samples, Index most) {
    std::set<std::set<Index>> parts;
    for (const std::vector<Index>& part : partition(line, samples, most))
      parts.emplace(part.begin(), part.end());
    return parts;
  };
  EXPECT_EQ(sorted_parts({0, 1, 2, 3, 4, 5, 6, 7, 8}, 3),
            (std::set<std::set<Index>>{{0, 3}, {1, 2, 4, 5, 6, 8}, {7}}));
  EXPECT_EQ(sorted_parts({0, 3, 7}, 3), (std::set<std::set<Index>>{{0, 3}, {7}}));
}

using PublicFindings = WithTestData;

TEST_F(PublicFindings, In1000GenomesArePlantedLinksAndNotAncestry) {
  Input<CallWord> input =
      open_genotypes(data_path("data/genotypes/1kg.bed"), {.filters = {.chromosomes = {"19-22"}}});
  const Index variants = input.source->vector_count();
  const Index length = vector_length<CallWord>(input.source->sample_count());
  std::vector<CallWord> words(variants * length);
  input.source->read({0, variants}, words);
  Pairs links;
  for (Index variant = 0; variant < 10; ++variant) {
    std::copy_n(&words[variant * length], length - 3, &words[(variants - 1 - variant) * length]);
    links.emplace(variant, variants - 1 - variant);
  }
  std::vector<Record> records =
      findings(MemorySource<CallWord>(words, variants, input.source->sample_count()), Ccc(), input.labels);
  std::erase_if(records, [&](const Record& r) {
    return input.labels.chromosomes[r.i] == input.labels.chromosomes[r.j];
  });
  expect_links(records, links);
}

TEST_F(PublicFindings, AmongFewVariantsHaveTheAncestryOfTheWholeFile) {
  const ScratchFolder folder;
  const auto path = data_path("data/genotypes/1kg.bed");
  const Labels all = open_genotypes(path).labels;
  std::string list;
  for (std::size_t variant = 0; variant < all.ids.size(); variant += 900) list += all.ids[variant] + '\n';
  const Input<CallWord> few = open_genotypes(path, {.filters = {.extract = folder.write("list", list)}});
  EXPECT_THAT(findings(*few.source, Ccc(), few.labels), testing::IsEmpty());
}

}  // namespace
}  // namespace komet::test
