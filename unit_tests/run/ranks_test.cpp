// Whole searches that several ranks share. Every rank runs every test, and the last leaves the ranks failed.

#include <algorithm>

#include <gmock/gmock.h>

#include <komet/run/run.hpp>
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

  ScratchFolder own_;
  std::filesystem::path folder_;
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

TEST_F(SharedRun, OneRankCancelsAll) {
  const Dataset data = open_on(world());
  const Observer last_rank{.cancelled = [] { return world().rank() + 1 == world().size(); }};
  EXPECT_THROW(run(data, {}, {.path = folder_ / "out.tsv"}, last_rank), Cancelled);
  EXPECT_FALSE(std::filesystem::exists(folder_ / "out.tsv"));
}

}  // namespace
}  // namespace komet::test
