// The schedule and its dealing among ranks, without MPI.

#include <algorithm>
#include <random>
#include <vector>

#include <gmock/gmock.h>

#include <komet/comm/detail/grid_choice.hpp>
#include <komet/comm/detail/unit_queue.hpp>
#include <komet/core/error.hpp>

namespace komet::detail {
namespace {

UnitShare share_of_rank(const Schedule& schedule, const Grid& grid, int rank) {
  const Range all{0, schedule.unit_count()};
  return {std::span(&all, 1), grid, GridPlace(grid, rank)};
}

/// Adds one for each i < j, or i < j < k, of a step.
void count_tuples(const WorkUnit& step, Index vectors, std::vector<int>& times) {
  for (Index i = step.blocks[0].begin; i < step.blocks[0].end; ++i) {
    for (Index j = std::max(i + 1, step.blocks[1].begin); j < step.blocks[1].end; ++j) {
      if (step.way == 2) ++times[i * vectors + j];
      for (Index k = std::max(j + 1, step.blocks[2].begin); step.way == 3 && k < step.blocks[2].end; ++k) {
        ++times[(i * vectors + j) * vectors + k];
      }
    }
  }
}

TEST(Schedule, StepsCoverEachPairAndTripleOnce) {
  std::mt19937_64 random(1);
  const auto up_to = [&](int most) { return static_cast<int>(1 + random() % most); };
  for (int round = 0; round < 400; ++round) {
    SCOPED_TRACE(round);
    const int way = 2 + round % 2;
    const Index vectors = up_to(31) - 1;
    const Schedule schedule(way, vectors, up_to(14));
    const Grid grid{up_to(7), 1, up_to(3)};
    std::vector<int> times(vectors * vectors * vectors);
    Index tuples = 0;
    Index units = 0;
    for (int rank = 0; rank < grid.vectors * grid.replicas; ++rank) {
      StepQueue queue(schedule, share_of_rank(schedule, grid, rank), up_to(9), up_to(4));
      Index own_tuples = 0;
      while (const std::optional<Step> step = queue.next()) {
        count_tuples(step->part, vectors, times);
        own_tuples += step->part.tuples();
        units += step->ends_unit;
      }
      ASSERT_EQ(own_tuples, queue.tuples());
      tuples += own_tuples;
    }
    ASSERT_EQ(tuples, vectors * (vectors - 1) * (way == 2 ? 3 : vectors - 2) / 6);
    ASSERT_EQ(std::ranges::count(times, 1), tuples);
    ASSERT_EQ(units, schedule.unit_count());
  }
}

TEST(Schedule, StepsUseUpThePiecesAtHandBeforeTheyNeedAnother) {
  const Schedule schedule(2, 9, 1);
  StepQueue queue(schedule, share_of_rank(schedule, {1, 1, 1}, 0), 4, 2);
  std::string text;
  while (const std::optional<Step> step = queue.next()) {
    for (const Range block : step->part.used_blocks()) text += std::to_string(block.begin);
    text += ' ';
  }
  EXPECT_EQ(text, "00 04 44 08 48 88 ");
}

/// With a vector to a block, a unit's blocks are their numbers.
void expect_each_unit_once(int way, Index blocks, const Grid& grid) {
  const Schedule schedule(way, blocks, blocks);
  std::vector<bool> seen(way == 2 ? blocks * blocks : blocks * blocks * blocks);
  Index units = 0;
  Range sizes{schedule.unit_count(), 0};
  for (int rank = 0; rank < grid.vectors * grid.replicas; ++rank) {
    const UnitShare share = share_of_rank(schedule, grid, rank);
    for (Index position = 0; position < share.size(); ++position) {
      const WorkUnit unit = schedule.unit(share[position]);
      Index key = 0;
      for (const Range block : unit.used_blocks()) key = key * blocks + block.begin;
      units += !seen[key] && std::ranges::is_sorted(unit.used_blocks(), {}, &Range::begin);
      seen[key] = true;
    }
    sizes = {std::min(sizes.begin, share.size()), std::max(sizes.end, share.size())};
  }
  EXPECT_EQ(units, schedule.unit_count());
  EXPECT_EQ(units, blocks * (blocks + 1) * (way == 2 ? 3 : blocks + 2) / 6);
  EXPECT_LE(sizes.size(), 1);
}

TEST(Schedule, ThirtyThousandRanksTakeEachUnitOnceAndEvenly) {
  for (const Grid& grid : {Grid{30'000, 1, 1}, Grid{29'989, 1, 1}, Grid{500, 1, 60}, Grid{4560, 1, 6}}) {
    expect_each_unit_once(2, 999 + grid.vectors % 2, grid);
    expect_each_unit_once(3, 120 + grid.vectors % 2, grid);
  }
}

TEST(Schedule, ThirtyThousandRanksWithBlocksOfTheirOwnMeetEveryOtherOnce) {
  const Grid grid{30'000, 1, 1};
  const Schedule schedule(2, 60'000, 60'000);
  std::mt19937_64 random(2);
  for (int round = 0; round < 6; ++round) {
    // A rank's units all have one of its own two blocks, so only the two owners can have a given pair.
    const auto one = static_cast<Index>(random() % 29'000);
    const Index other = one + (round % 2 == 0 ? 30'000 : 2 + static_cast<Index>(random() % 31'000));
    Index meetings = 0;
    for (const Index rank : {one / 2, other / 2}) {
      const UnitShare share = share_of_rank(schedule, grid, static_cast<int>(rank));
      ASSERT_EQ(share.size() * 30'000, schedule.unit_count());
      for (Index position = 0; position < share.size(); ++position) {
        const auto blocks = schedule.unit(share[position]).blocks;
        ASSERT_TRUE(blocks[0].begin / 2 == rank || blocks[1].begin / 2 == rank);
        meetings += blocks[0].begin == one && blocks[1].begin == other;
      }
    }
    EXPECT_EQ(meetings, 1);
  }
}

TEST(Schedule, KeepsTheOrderThatStoresRelyOn) {
  const auto listed = [](int way, Index blocks) {
    const Schedule schedule(way, blocks, blocks);
    std::string text;
    for (Index number = 0; number < schedule.unit_count(); ++number) {
      const WorkUnit unit = schedule.unit(number);
      for (const Range block : unit.used_blocks()) text += std::to_string(block.begin);
      text += ' ';
    }
    return text;
  };
  EXPECT_EQ(listed(2, 4), "00 01 02 11 12 22 23 33 03 13 ");
  EXPECT_EQ(listed(3, 3), "000 001 002 012 111 112 011 222 022 122 ");
}

TEST(GridChoice, DividesTheSamplesOrReplicatesOnlyWhereVectorsAreFew) {
  constexpr Index memory = Index{1} << 34;
  EXPECT_EQ(choose_grid(18'000, 81'000'000, 150'000, memory), (Grid{18'000, 1, 1}));
  EXPECT_EQ(choose_grid(6, 100, 1000, memory), (Grid{6, 1, 1}));
  EXPECT_EQ(choose_grid(6, 1200, 1'000'000, memory), (Grid{2, 3, 1}));
  EXPECT_EQ(choose_grid(1000, 22'000, 1000, memory), (Grid{20, 1, 50}));
  EXPECT_THROW(check_grid({2, 2, 1}, 6), UsageError);
}

}  // namespace
}  // namespace komet::detail
