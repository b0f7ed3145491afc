#pragma once

#include <komet/comm/communicator.hpp>
#include <komet/metrics/driver/job_outline.hpp>
#include <komet/metrics/settings.hpp>

namespace komet::detail {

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
/// workable sizes gets those sizes. Throws `Error` if the records of `Selection::top` cannot be held.
MemoryPlan plan_memory(const JobSize& size, const JobOutline& job, const Selection& selection, Index budget,
                       Index space_budget);

/// How many blocks to cut the vectors into, so that they fit and every rank gets equal work.
Index choose_block_count(const JobSize& size, const MemoryPlan& plan);

}  // namespace komet::detail
