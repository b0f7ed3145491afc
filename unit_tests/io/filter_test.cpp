#include <cmath>
#include <numbers>
#include <random>

#include <fmt/format.h>

#include <komet/io/detail/prepare/genotype_counts.hpp>
#include <komet/io/detail/prepare/place_line.hpp>

#include "reading.hpp"
#include "support/scratch_folder.hpp"

namespace komet::test {
namespace {

class Filter : public testing::Test {
 protected:
  Filter() {
    folder.write("in.tfam", "f a 0 0 1 -9\ng a 0 0 1 -9\nf b 0 0 2 -9\nf c a b 2 -9\n");
    folder.write("in.tped",
                 "chr1 twice 0 100 A A A G G G A G\n"
                 "chr1 gap   0 200 A G 0 0 A A 0 0\n"
                 "chr2 twice 0 100 A A A A A A G G\n"
                 "chrX indel 0 300 A AT A A A A 0 0\n");
  }

  Input<CallWord> open(const Filters& filters) const {
    return open_genotypes(folder / "in.tped", {.filters = filters});
  }
  Strings ids(const Filters& filters) const { return open(filters).labels.ids; }
  std::filesystem::path list(std::string_view text) const { return folder.write("list.txt", text); }

  ScratchFolder folder;
  std::string first = "chr1:100:A:G";
  std::string third = "chr2:100:A:G";
};

TEST_F(Filter, ListsNameVectorsAsTheFileOrKometDoes) {
  EXPECT_EQ(ids({.extract = list("twice\n")}), Strings({first, third}));
  EXPECT_EQ(ids({.exclude = list("\xEF\xBB\xBF# not gap\r\n\"indel\"\r\n" + first)}),
            Strings({"gap", third}));
  const auto input = open({.extract = list("indel gap,other\n")});
  EXPECT_THAT(input.labels.records, testing::ElementsAre(1, 3));
  EXPECT_EQ(calls_of(*input.source), Strings({"1.0.", "100."}));
  EXPECT_EQ(
      counts_of(input.notes),
      NoteCounts({{"dropped_by_extract", 2}, {"unmatched_extract", 1}, {"renamed_ids", 2}, {"indels", 1}}));
  expect_refusal([&] { ids({.extract = list("rs1\n")}); }, {"--extract leaves none of 4", first});
}

TEST_F(Filter, PlacesAndIndels) {
  EXPECT_EQ(ids({.chromosomes = {"2", "x"}}), Strings({third, "indel"}));
  EXPECT_EQ(ids({.chromosomes = {"2-23"}}), Strings({third, "indel"}));
  EXPECT_EQ(ids({.chromosomes = {"1"}, .from_bp = 101, .to_bp = 200}), Strings{"gap"});
  EXPECT_EQ(ids({.snps_only = true}), Strings({first, "gap", third}));
  EXPECT_EQ(detail::choose_chromosomes({"23", "X"}, {"X"}), std::set<std::string>{"X"});
  expect_refusal<UsageError>([&] { ids({.chromosomes = {"1-2"}, .to_bp = 5}); }, {"one chromosome"});
  expect_refusal([&] { ids({.chromosomes = {"7"}}); }, {"--chr leaves none", "'chr1'"});
}

TEST_F(Filter, ListsNameSamplesWithOrWithoutTheirFamily) {
  const auto input = open({.keep = list("#FID IID\ng a\nf\tc\nh b\n")});
  EXPECT_EQ(calls_of(*input.source), Strings({"11", "..", "02", "0."}));
  EXPECT_EQ(input.families, Strings({"g", "f"}));
  EXPECT_EQ(input.pedigrees, Strings({"0 0 1 -9", "a b 2 -9"}));
  EXPECT_EQ(counts_of(input.notes).at("unmatched_keep"), 1);
  EXPECT_EQ(open({.remove = list("b\n")}).samples, Strings({"a", "a", "c"}));
  expect_refusal([&] { open({.remove = list("a\n")}); }, {"list FID and IID"});
  EXPECT_EQ(open({.keep = list("b,north\nc,south\n")}).samples, Strings({"b", "c"}));
}

TEST_F(Filter, OtherColumnsOfAListAreNoNames) {
  const auto table = folder.write("numbered.csv", "gene,1,2,3\n1,1,2,3\n2,4,5,6\n672,7,8,9\n7157,1,1,1\n");
  const auto read = [&](const Filters& filters) {
    return open_abundances<float>(table, {.header = true, .row_labels = true, .filters = filters});
  };
  EXPECT_EQ(read({.extract = list("\"\",\"x\"\n\"1\",7157\n\"2\",672\n")}).labels.ids,
            Strings({"672", "7157"}));
  expect_refusal([&] { read({.extract = list("672 2\n7157 40\n")}); }, {"more than one of its columns"});
  EXPECT_EQ(read({.keep = list("sample,year\n1,1\n3,20\n")}).samples, Strings({"1", "3"}));
}

TEST_F(Filter, EachSeesWhatTheOnesBeforeItLeft) {
  const auto input = open({.mind = 0.25, .geno = 0.4, .maf = 0.2});
  EXPECT_EQ(calls_of(*input.source), Strings({"012", "1.0"}));
  const NoteCounts counts = counts_of(input.notes);
  EXPECT_EQ(counts.at("dropped_by_mind"), 1);
  EXPECT_FALSE(counts.contains("dropped_by_geno"));
  EXPECT_EQ(counts.at("dropped_by_maf"), 2);
  EXPECT_EQ(ids({.geno = 0.25}), Strings({first, third, "indel"}));
  EXPECT_EQ(open({.snps_only = true, .mind = 0.34}).source->sample_count(), 4);
}

TEST_F(Filter, FrequenciesAreThoseOfFounders) {
  EXPECT_EQ(ids({.maf = 0.25}), Strings({first, "gap"}));
  EXPECT_EQ(ids({.maf = 0.25, .nonfounders = true}), Strings({first, "gap", third}));
  EXPECT_EQ(ids({.hwe = 0.2, .nonfounders = true}), Strings({first, "gap", "indel"}));
  expect_refusal([&] { ids({.keep = list("c"), .maf = 0.1}); }, {"--nonfounders"});
  expect_refusal<UsageError>([&] { ids({.maf = 5}); }, {"--maf", "0 to 0.5"});
}

TEST_F(Filter, ARankWithoutLabelsGetsTheSameVectors) {
  const Filters filters{.exclude = list(third), .maf = 0.2};
  const auto bare = open_genotypes(folder / "in.tped", {.with_labels = false, .filters = filters});
  EXPECT_EQ(calls_of(*bare.source), calls_of(*open(filters).source));
  EXPECT_TRUE(bare.labels.ids.empty() && bare.labels.alleles.empty() && bare.samples.empty());
}

TEST_F(Filter, TablesAreFilteredBeforeTheyAreScaledOrRanked) {
  const auto table =
      folder.write("in.csv", "plot,\"Acer, red\",ash,elm,oak\nx,6,1,3,0\ny,0,0,5,0\nz,1,0,0,0\n");
  const auto open_table = [&](const InputOptions& options) {
    return open_abundances<double>(table, options);
  };
  const auto scaled = open_table({.filters = {.remove = list("Acer, red\n")}, .proportions = true});
  EXPECT_EQ(read_all(*scaled.source), std::vector<double>({0.25, 0.75, 0, 0, 1, 0, 0, 0, 0}));
  EXPECT_EQ(open_table({.filters = {.prevalence = 0.5}}).labels.ids, Strings{"x"});
  const auto common = open_table({.filters = {.sample_prevalence = 2.0 / 3, .prevalence = 0.5}});
  EXPECT_EQ(common.samples, Strings({"Acer, red", "elm"}));
  EXPECT_EQ(common.source->vector_count(), 3);
  EXPECT_EQ(open_table({.transpose = true, .filters = {.keep = list("z\nx")}}).samples, Strings({"x", "z"}));
  expect_refusal([&] { open_table({.transpose = true, .filters = {.keep = list("x z")}}); }, {"two samples"});
  expect_refusal<UsageError>([&] { open_table({.filters = {.maf = 0.1}}); }, {"--min-prevalence"});
  expect_refusal<UsageError>([&] { open_table({.filters = {.chromosomes = {"1"}}}); }, {"no chromosomes"});

  const auto gaps = folder.write("gaps.csv", "id,a,b,c\nx,NA,NA,1\ny,9,1,2\nz,NA,4,3\n");
  EXPECT_EQ(calls_of(*open_ranked(gaps, {.filters = {.mind = 0.5, .geno = 0.4}}, {0.5}).source),
            Strings({"02", "20"}));
}

TEST_F(Filter, AnySubsetIsThatOfTheWholeInEveryPart) {
  std::mt19937 random(5);
  for (const unsigned one_in : {2U, 3U, 40U}) {
    std::string table;
    std::string dropped_rows;
    std::string dropped_columns;
    std::vector<bool> kept(150);
    for (std::size_t column = 0; column < kept.size(); ++column) {
      kept[column] = random() % one_in != 0;
      if (!kept[column]) dropped_columns += fmt::format("{}\n", column);
    }
    Strings expected;
    for (int row = 0; row < 90; ++row) {
      std::string calls;
      for (const bool is_kept : kept) {
        const char call = "012."[random() % 4];
        table += {call, ','};
        if (is_kept) calls += call;
      }
      table.back() = '\n';
      if (random() % one_in == 0) {
        dropped_rows += fmt::format("{}\n", row);
      } else {
        expected.push_back(calls);
      }
    }
    const auto path = folder.write("in.csv", table);
    const InputOptions options{
        .memory = 2000,
        .na_as_zero = true,
        .header = false,
        .row_labels = false,
        .filters = {.exclude = folder.write("rows", dropped_rows), .remove = list(dropped_columns)}};
    const auto input = open_genotypes(path, options);
    EXPECT_EQ(calls_of(*input.source, 37), expected);
    expect_parts_agree(*input.source);
    const auto values = open_abundances<float>(path, options);
    EXPECT_EQ(read_all(*values.source).back(), std::max(expected.back().back() - '0', 0));
    expect_parts_agree(*values.source);
  }
}

TEST(HardyWeinberg, IsTheSumOfTheExactChances) {
  const auto log_chance = [](Index low, Index middle, Index high) {
    const auto log_factorial = [](Index count) { return std::lgamma(static_cast<double>(count + 1)); };
    return static_cast<double>(middle) * std::numbers::ln2 + log_factorial(low + middle + high) -
           log_factorial(low) - log_factorial(middle) - log_factorial(high) +
           log_factorial(2 * low + middle) + log_factorial(2 * high + middle) -
           log_factorial(2 * (low + middle + high));
  };
  std::mt19937 random(7);
  for (int trial = 0; trial < 300; ++trial) {
    const auto draw = [&] { return static_cast<Index>(random() % (1 + trial)); };
    const detail::GenotypeCounts seen{draw(), draw(), draw()};
    double sum = 0;
    for (Index step = -seen.middle / 2; step <= std::min(seen.low, seen.high); ++step) {
      const double other = log_chance(seen.low - step, seen.middle + 2 * step, seen.high - step);
      if (other <= log_chance(seen.low, seen.middle, seen.high) + 1e-10) sum += std::exp(other);
    }
    EXPECT_NEAR(detail::hardy_weinberg_p(seen) / sum, 1, 1e-8) << trial;
  }
  EXPECT_EQ(detail::hardy_weinberg_p({300'000, 0, 300'000}), 0);
}

std::vector<detail::Spot> spots_of(const Strings& names, Index position = 5, const char* allele_0 = "A") {
  const auto address_of = [&](Index vector) {
    return detail::Atlas::Address{names[vector], position, allele_0};
  };
  return detail::Atlas(std::ssize(names), address_of).spots;
}

bool are_one_chromosome(const Strings& names) {
  const std::vector<detail::Spot> spots = spots_of(names);
  return spots[0].chromosome == spots[1].chromosome;
}

TEST(Places, NamesSayWhatIsKnown) {
  for (const char* name : {"0", "chr0", "Chr00", "SL4.0ch00", ".", "---", "-9", "", "NA", "Un",
                           "chrUn_GL000195v1", "ChrUn_random", "chr0_random", "UNKNOWN"}) {
    EXPECT_FALSE(spots_of({name})[0].has_chromosome()) << name;
  }
  for (const char* name : {"10", "chr01", "SL4.0ch01", "2L", "U", "unitig_7", "scaffold_0", "NC_000001.11"})
    EXPECT_TRUE(spots_of({name})[0].is_placed) << name;
  EXPECT_TRUE(are_one_chromosome({"chr1_KI270706v1_random", "1"}));
  EXPECT_FALSE(spots_of({"chr1_KI270706v1_random"})[0].is_placed);
  EXPECT_FALSE(spots_of({"1"}, 0)[0].is_placed);
  EXPECT_TRUE(spots_of({"1"}, 0, "N")[0].is_placed);
}

TEST(Places, TheEndsOfXArePartsOfIt) {
  for (const Strings& names : {Strings{"PAR1", "X"}, {"XY", "23"}, {"25", "23", "26"}, {"25", "chrX"}})
    EXPECT_TRUE(are_one_chromosome(names)) << names[0] << names[1];
  for (const Strings& names : {Strings{"25", "23", "27"}, {"25", "23", "X"}, {"25", "X", "23"}, {"25", "24"}})
    EXPECT_FALSE(are_one_chromosome(names)) << names[0] << names[1];
}

TEST(Places, OfPlacedVariantsAreThoseThatStoresHold) {
  Labels labels;
  labels.chromosomes = {"2", "chr10", "10", "X"};
  labels.positions = {7, 50, 20, 3};
  EXPECT_EQ(detail::lay_out(detail::Atlas(labels).spots, 100), std::vector<Index>({130, 30, 0, 230}));
}

TEST(Places, RangesRunUpTheNumbersAndThenTheLetters) {
  using Chosen = std::set<std::string>;
  const Strings human{"0", "chr21", "chr22", "chrX", "chrY", "chrM", "HLA-A"};
  EXPECT_EQ(detail::choose_chromosomes(human, {"X-Y"}), Chosen({"chrX", "chrY"}));
  EXPECT_EQ(detail::choose_chromosomes(human, {"chr22-x", "0"}), Chosen({"0", "chr22", "chrX"}));
  EXPECT_EQ(detail::choose_chromosomes(human, {"1-MT", "2-3", "hla-a"}).size(), 6);
  EXPECT_EQ(detail::choose_chromosomes({"22", "23", "24", "26"}, {"X-XY"}), Chosen({"23", "24"}));

  const Strings dog{"23", "24", "27", "38", "X"};
  EXPECT_EQ(detail::choose_chromosomes(dog, {"X-MT"}), Chosen{"X"});
  EXPECT_EQ(detail::choose_chromosomes(dog, {"27-X"}), Chosen({"27", "38", "X"}));

  expect_refusal<UsageError>([&] { detail::choose_chromosomes(human, {"1", "Y-X"}); }, {"'Y-X' is no range"});
  expect_refusal<UsageError>([] { detail::choose_chromosomes({"2L", "3R"}, {"2L-3R"}); }, {"commas"});
}

class RandomPlaces : public testing::TestWithParam<int> {};
INSTANTIATE_TEST_SUITE_P(Seeds, RandomPlaces, testing::Range(0, 12));

TEST_P(RandomPlaces, KeepChromosomesApartAndAreCounted) {
  std::mt19937 random(GetParam());
  Labels labels;
  const Strings& chromosomes = labels.chromosomes;
  const std::vector<Index>& positions = labels.positions;
  for (int vector = 0; vector < 30; ++vector) {
    labels.chromosomes.emplace_back(1, "012X"[random() % 4]);
    labels.positions.push_back(static_cast<Index>(random() % 40) + 1 - GetParam() * GetParam() / 3);
  }
  for (const Index distance : {0, 1, 9, 32, 64, 100}) {
    const std::vector<Index> places = detail::lay_out(detail::Atlas(labels).spots, distance);
    const auto apart = [&](int i, int j) {
      if (chromosomes[i] == "0" || chromosomes[j] == "0") return distance == 0;
      if (chromosomes[i] != chromosomes[j]) return true;
      return (std::min(positions[i], positions[j]) > 0 ? std::abs(positions[i] - positions[j]) : 0) >=
             distance;
    };
    Index pairs = 0;
    Index triples = 0;
    for (int j = 0; j < 30; ++j) {
      for (int i = 0; i < j; ++i) {
        ASSERT_EQ(detail::known_distance(places[i], places[j]) >= distance, apart(i, j));
        pairs += Index{apart(i, j)};
        for (int k = j + 1; k < 30; ++k) triples += Index{apart(i, j) && apart(i, k) && apart(j, k)};
      }
    }
    EXPECT_EQ(detail::count_spaced(places, distance, 2), pairs);
    EXPECT_EQ(detail::count_spaced(places, distance, 3), triples);
  }
}

}  // namespace
}  // namespace komet::test
