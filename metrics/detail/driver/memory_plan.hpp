#pragma once

// How large blocks, tiles and buffers are.

#include <algorithm>

#include <komet/comm/communicator.hpp>
#include <komet/core/record.hpp>
#include <komet/metrics/detail/tiles/job_outline.hpp>
#include <komet/metrics/settings.hpp>

namespace komet::detail {

// A search holds these even where its budget has no room for them.

/// In vectors. It is also the shortest side of a tile.
inline constexpr Index smallest_block = 8;

/// Two on their way to a rank, and one that it has read for another.
inline constexpr Index travelling_blocks = 3;

/// A ranking holds up to twice the records that it keeps. A modest one is allowed under any budget.
inline constexpr Index bytes_per_ranked_record = 2 * sizeof(Record);
inline constexpr Index modest_ranking_bytes = Index{32} << 20;

struct JobSize {
  int way;
  Index vectors;
  Index travelling_bytes;  ///< Of one vector, on its way between ranks.
  Grid grid;
  Index summary_bytes = 0;  ///< Of one vector.
  /// Blocks and tiles have a memory of their own, and the host is free while they are multiplied.
  bool on_card = false;
};

struct MemoryPlan {
  Index block_vectors;
  Index block_grain;   ///< See `StepQueue`.
  Index held_vectors;  ///< In all the blocks that are kept. A step's blocks and one more are always allowed.
  Index tile_rows;
  Index tile_columns;
  Index buffer_records;  ///< In each of two buffers; at least all those of one row of a tile.
  Index ranking_records;
  bool keeps_own_share;  ///< See `Exchange::keep_own_share`.
  bool keeps_summaries;  ///< See `Summaries::keep`.
};

/// Shares a budget out, of which `space_budget` may go to the execution space. One too small for the least
/// workable sizes gets those sizes. Throws `Error` if the records of `Selection::top` or `neighbors` cannot
/// be held.
MemoryPlan plan_memory(const JobSize& size, const JobOutline& job, const Selection& selection, Index budget,
                       Index space_budget);

/// How many blocks to cut the vectors into, so that they fit and every rank gets equal work.
Index choose_block_count(const JobSize& size, const MemoryPlan& plan);

/// The blocks of a new store. They go by the input's size alone, so that phases agree wherever they run.
/// Blocks are large enough for full-speed tiles and pruning, and a job has at most about 5e7 work units.
/// A window leaves most units empty, and each still takes a few bytes.
constexpr Index store_blocks(int way, Index vectors, bool has_window = false) {
  const Index side =
      way == 2 ? std::clamp<Index>(vectors / 32, 2048, 16'384) : std::clamp<Index>(vectors / 16, 512, 1024);
  return std::clamp<Index>(vectors / side, 4, way == 3 ? 660 : has_window ? 1024 : 10'000);
}

}  // namespace komet::detail
