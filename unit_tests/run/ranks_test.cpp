// Whole searches that several ranks share. Every rank runs every test, and the last leaves the ranks failed.

#include <algorithm>
#include <fstream>
#include <iterator>
#include <string>
#include <vector>

#include <fmt/format.h>
#include <gmock/gmock.h>

#include <komet/comm/detail/ranks.hpp>
#include <komet/run/detail/open_dataset.hpp>
#include <komet/run/run.hpp>
#include <komet/run/tools/convert.hpp>
#include <komet/run/tools/generate.hpp>

#include "support/scratch_folder.hpp"
#include "support/world.hpp"

namespace komet::test {
namespace {

class SharedRun : public testing::Test {
 protected:
  SharedRun() {
    if (world().rank() == 0)
      generate_inputs({.names = {"example"}, .folder = own_.path(), .vectors = 200, .samples = 100});
    folder_ = world().broadcast(own_.path());
  }

  [[nodiscard]] Dataset open_on(const Communicator& ranks) const {
    return open_dataset(
        {.path = folder_ / "example.bed", .reading = {.filters = {.maf = 0.1}}, .ranks = ranks});
  }

  static std::string awkward_line(Index variant) {
    std::string id = variant == 190 ? "X:5:G:A_3" : fmt::format("v{}", variant % 170);
    if (variant % 7 == 0) id = ".";
    const char* chromosome = variant < 120 ? "2" : variant < 180 ? "25" : variant < 195 ? "1" : "0";
    if (variant % 21 == 0) chromosome = "X";
    const Index position = variant < 50 ? -1 : variant % 21 == 0 ? 5 : 100 * variant;
    const char* const allele = variant % 10 == 1 ? "0" : variant % 10 == 2 ? "AT" : "A";
    return fmt::format("{} {} 0 {} {} G\n", chromosome, id, position, allele);
  }

  /// IDs repeat within and between the ranks' shares, and a whole share of the variants is ignored.
  void write_awkward_labels() const {
    if (world().rank() == 0) {
      std::string bim;
      for (Index variant = 0; variant < 200; ++variant) bim += awkward_line(variant);
      own_.write("example.bim", bim);
    }
    world().ranks().barrier();
  }

  /// The manifest has the fingerprint of the vectors, the places, and the checksum of the labels.
  void expect_store_of_one_process(DataRequest request, const Search& search) {
    const std::string name = std::to_string(++stores_);
    request.path = folder_ / request.path;
    request.ranks = world();
    const Outcome shared = run(request, search, {.path = folder_ / (name + "shared.komet")});
    if (world().rank() > 0) return;
    SCOPED_TRACE("store " + name);
    // A dataset of one process takes the fingerprint in a pass of its own.
    request.ranks = {};
    const Outcome alone = run(open_dataset(request), search, {.path = folder_ / (name + "alone.komet")});
    for (const char* file : {"/manifest.json", "/labels.bin"})
      EXPECT_EQ(own_.read(name + "shared.komet" + file), own_.read(name + "alone.komet" + file));
    const auto words_of = [](const InputSummary& input) {
      std::vector<std::string> lines{input.text()};
      std::ranges::transform(input.notes, std::back_inserter(lines), &InputNote::text);
      return lines;
    };
    EXPECT_EQ(words_of(shared.input), words_of(alone.input));
    EXPECT_EQ(shared.summary.records, alone.summary.records);
    EXPECT_GT(alone.summary.records, 0);
  }

  ScratchFolder own_;
  std::filesystem::path folder_;
  int stores_ = 0;
};

TEST_F(SharedRun, GivesRankZeroTheRecordsOfOneProcess) {
  const Search search{.fdr = {.target = 0.2, .rounds = 2}, .pair_filters = {.min_distance = 1500}};
  const auto records_of = [&](const Dataset& data) {
    std::vector<Record> all;
    run(data, search,
        {.records = [&](std::span<const Record> some) { all.insert(all.end(), some.begin(), some.end()); }});
    std::ranges::sort(all, in_index_order);
    return all;
  };
  const Dataset alone = open_on({});
  const std::vector<Record> expected = records_of(alone);
  EXPECT_FALSE(expected.empty());
  const Search plain{.thresholds = {0.6}};
  const double rows = estimate(alone, plain).rows;

  const Dataset shared = open_on(world());
  EXPECT_EQ(records_of(shared), world().rank() == 0 ? expected : std::vector<Record>());
  EXPECT_EQ(estimate(shared, plain).rows, rows);
}

TEST_F(SharedRun, FiltersAndLabelsGenotypesAsOneProcessDoes) {
  if (world().rank() == 0) {
    generate_inputs(
        {.names = {"example"}, .folder = folder_, .vectors = 200, .samples = 100, .missing = 0.1});
    own_.write("some.txt", "v60\nv61\nv150\n");
  }
  write_awkward_labels();
  const Filters by_calls{.mind = 0.12, .geno = 0.12, .hwe = 0.1, .maf = 0.15};
  const Search plain{.thresholds = {0.5}};
  const auto with = [](const Filters& filters) {
    return DataRequest{.path = "example.bed", .reading = {.filters = filters}};
  };
  expect_store_of_one_process(with({}), plain);
  expect_store_of_one_process(with({.chromosomes = {"1-2"}, .snps_only = true}), plain);
  expect_store_of_one_process(with({.chromosomes = {"25"}, .from_bp = 13'000, .to_bp = 17'000}), plain);
  expect_store_of_one_process(with(by_calls), {.thresholds = {0.5}, .pair_filters = {.window = 2000}});
  expect_store_of_one_process(with({.maf = 0.2}), {.thresholds = {0.5}, .pair_filters = {.inter_chr = true}});
  expect_store_of_one_process(
      with({.exclude = folder_ / "some.txt", .chromosomes = {"2", "X"}, .snps_only = true, .maf = 0.1}),
      plain);
}

TEST_F(SharedRun, NumbersAConvertedInputAsOneProcessDoes) {
  if (world().rank() == 0)
    convert({.input = folder_ / "example.bed",
             .output = folder_ / "common.bed",
             .reading = {.filters = {.maf = 0.2}}});
  world().ranks().barrier();
  expect_store_of_one_process({.path = "common.bed", .reading = {.filters = {.maf = 0.3}}},
                              {.thresholds = {0.5}});
}

TEST_F(SharedRun, FiltersAndRanksTablesAsOneProcessDoes) {
  if (world().rank() == 0)
    generate_inputs({.names = {"counts"}, .folder = folder_, .vectors = 150, .samples = 60});
  world().ranks().barrier();
  const InputOptions reading{.filters = {.sample_prevalence = 0.1, .prevalence = 0.2}};
  const Search search{.thresholds = {0.3}};
  expect_store_of_one_process({.path = "counts.npy", .metric = Ps(), .reading = reading}, search);
  expect_store_of_one_process({.path = "counts.npy", .metric = Duo(), .reading = reading}, search);
  expect_store_of_one_process(
      {.path = "counts.npy", .metric = Ps(), .reading = {.filters = reading.filters, .proportions = true}},
      search);
}

TEST_F(SharedRun, EachRankHoldsOnlyItsShareOfTheLabels) {
  const Observer unseen;
  detail::Watcher watcher(unseen);
  const auto labels_held = [&](const Filters& filters) {
    detail::OpenDataset data(
        {.path = folder_ / "example.bed", .reading = {.filters = filters}, .ranks = world()});
    data.open(watcher, {.may_share_labels = true});
    return std::ssize(data.labels.ids);
  };
  EXPECT_EQ(labels_held({.snps_only = true, .geno = 1}), 200 / world().size());
  // Rank 0 matches a list for all.
  EXPECT_EQ(labels_held({.extract = folder_ / "example.bim"}), world().rank() == 0 ? 200 : 0);
}

/// By this process so far, as Linux counts them; -1 if it does not.
Index bytes_read_so_far() {
  std::ifstream counts("/proc/self/io");
  std::string name;
  Index bytes = 0;
  return counts >> name >> bytes && name == "rchar:" ? bytes : -1;
}

TEST_F(SharedRun, EachRankReadsLittleMoreThanItsShareBeforeTheExchange) {
  if (bytes_read_so_far() < 0) GTEST_SKIP() << "this system does not count a process's reads";
  if (world().rank() == 0)
    generate_inputs({.names = {"example"}, .folder = folder_, .vectors = 8000, .samples = 8192});
  world().ranks().barrier();
  const auto size_of_file = [&](const char* name) {
    return static_cast<Index>(std::filesystem::file_size(folder_ / name));
  };

  // The .bim is parsed twice and the .fam once. Files so short are also read whole each time that they are
  // opened.
  const Index before =
      bytes_read_so_far() + 6 * size_of_file("example.bim") + 4 * size_of_file("example.fam");
  Index read = -1;
  const Observer counter{.progress = [&](const Progress& progress) {
    if (progress.stage == Stage::comparing && read < 0) read = bytes_read_so_far() - before;
  }};
  // The limit on the output makes rank 0 estimate the rows.
  run({.path = folder_ / "example.bed", .reading = {.filters = {.maf = 0.1}}, .ranks = world()},
      {.thresholds = {0.9}}, {.path = folder_ / "run.komet", .max_output = 1 << 20}, counter);
  const double share = static_cast<double>(read) / static_cast<double>(size_of_file("example.bed"));
  ASSERT_EQ(world().size(), 4);
  const double least = world().ranks().reduced(share, detail::Reduction::least);
  EXPECT_GT(share, world().rank() == 0 ? least + 0.02 : 0.24);
  EXPECT_LT(share, 0.35);
}

TEST_F(SharedRun, OneRankCancelsAll) {
  const Dataset data = open_on(world());
  const Observer last_rank{.cancelled = [] { return world().rank() + 1 == world().size(); }};
  EXPECT_THROW(run(data, {}, {.path = folder_ / "out.tsv"}, last_rank), Cancelled);
  EXPECT_FALSE(std::filesystem::exists(folder_ / "out.tsv"));
}

}  // namespace
}  // namespace komet::test
