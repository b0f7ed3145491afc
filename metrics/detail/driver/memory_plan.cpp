#include <algorithm>

#include <fmt/format.h>

#include <komet/comm/detail/schedule.hpp>
#include <komet/core/detail/neighborhoods.hpp>
#include <komet/core/error.hpp>
#include <komet/core/record.hpp>
#include <komet/metrics/detail/driver/memory_plan.hpp>

namespace komet::detail {
namespace {

constexpr Index mebibyte = Index{1} << 20;
constexpr Index record_bytes = sizeof(Record);
constexpr Index largest_buffer = Index{1} << 18;

constexpr Index usual_triple_block = 1024;

/// Triples keep a sum and a flag for each pair among three blocks, and a tile and a list of those of two.
constexpr Index pair_table_bytes(Index block) { return 9 * block * block * 5 + block * block * (4 + 8); }

/// Ranks on CPUs share their node's memory, so each keeps blocks that it is not using only up to this size.
constexpr Index shared_node_bytes = 24 * mebibyte;

Index ranking_records(const JobSize& size, const JobOutline& job, const Selection& selection, Index budget) {
  if (!selection.top) return 0;
  const Index tuples = Schedule(size.way, size.vectors, 1).whole().tuples();
  const Index most = std::max(budget / 2, modest_ranking_bytes) / bytes_per_ranked_record;
  if (*selection.top > most && tuples > most / job.records_per_tuple) {
    throw Error(
        fmt::format("--top {}: the memory allowed has room to rank {} records; raise --memory, lower "
                    "--top, or select with --threshold alone, which needs no ranking",
                    *selection.top, most));
  }
  return 2 * std::min(*selection.top, std::min(tuples, most) * job.records_per_tuple);
}

Index neighborhood_bytes(const JobSize& size, const Selection& selection, Index budget) {
  if (!selection.neighbors) return 0;
  const double bytes = Neighborhoods::bytes_for(size.vectors, *selection.neighbors);
  if (bytes > static_cast<double>(std::max(budget / 2, modest_ranking_bytes))) {
    throw Error(
        fmt::format("--neighbors {}: the memory allowed has no room for so many; raise --memory, or lower it",
                    *selection.neighbors));
  }
  return static_cast<Index>(bytes);
}

/// With several ranks, blocks are a small part of a rank's share, or of the input, as far as the kernels'
/// speed allows.
Index largest_block(const JobSize& size, const JobOutline& job, const Selection& selection, Index budget) {
  Index block = std::max<Index>(size.vectors, 1);
  if (size.grid.vectors > 1) {
    const Index modest_bytes = (size.grid.vectors == 2 ? 16 : 8) * mebibyte;
    const Index efficient =
        std::clamp<Index>(std::max(modest_bytes / size.travelling_bytes, size.vectors / 256), 512,
                          2 * job.kernel.tile_rows + 512);
    block =
        std::min(block, std::max({size.vectors / size.grid.vectors / 16, efficient, job.kernel.least_side}));
  }
  // Every tile of a step is at least looked at, however few of them the window leaves.
  if (selection.window) block = std::min(block, 16 * job.kernel.tile_rows);
  if (size.way == 3) {
    // Each step multiplies its blocks' pairs, and needs enough of them for all the threads.
    block = std::min(block, std::max(usual_triple_block, 4 * job.kernel.least_side));
    // A ranking's floor prunes triples only from the next step on.
    if (selection.top) block = std::min(block, std::max<Index>(divide_up(size.vectors, 4), 128));
    while (pair_table_bytes(block) > budget / 4 && block > smallest_block) block = divide_up(block, 2);
  }
  return block;
}

/// A card multiplies the first blocks of an input that fits while the host reads the others. Blocks are
/// sorted inside, never across, so more of them would let bounds rule out less.
Index overlapping_block(Index vectors, Index tile) {
  constexpr Index most_blocks = 12;
  return std::min(round_up(divide_up(vectors, most_blocks), tile), vectors);
}

}  // namespace

MemoryPlan plan_memory(const JobSize& size, const JobOutline& job, const Selection& selection, Index budget,
                       Index space_budget) {
  const Index ranked = ranking_records(size, job, selection, budget);
  budget -= std::min(ranked * record_bytes + neighborhood_bytes(size, selection, budget), budget / 2);
  const Index largest = largest_block(size, job, selection, std::min(budget, space_budget));

  // Keeping a share of only a few blocks doubles the rank's memory. That pays only in a job of many blocks,
  // which would read the share again for each of them.
  const Index share = divide_up(size.vectors, size.grid.vectors);
  const bool pays = share >= 10 * largest || size.vectors >= 64 * largest;
  // It must leave half of the budget, or room for the tiles and several blocks of full speed.
  const Index for_work = 1024 * mebibyte + 16 * job.kernel.tile_rows * size.travelling_bytes;
  const Index spare = std::max(budget / 2, budget - for_work);
  const bool keeps = size.grid.vectors > 1 && pays && share <= spare / size.travelling_bytes;
  budget = std::min(budget - (keeps ? share * size.travelling_bytes : 0), space_budget);
  if (size.way == 3) budget -= pair_table_bytes(largest);

  Index columns = std::min(job.kernel.tile_columns, largest);
  // Triples have rows to spare, which make up for few columns.
  const Index tall =
      std::max(job.kernel.tile_rows, 4 * job.kernel.least_side * job.kernel.least_side / columns);
  Index rows = size.way == 2 ? std::min(job.kernel.tile_rows, largest) : std::min(tall, largest * largest);
  const Index folded_bytes = size.way == 3 ? size.travelling_bytes : 0;
  const auto tile_bytes = [&] {
    return rows * (columns * job.kernel.bytes_per_sum + folded_bytes) +
           (rows + columns) * job.kernel.packed_bytes_per_vector;
  };
  while (tile_bytes() > budget / 2 && std::max(rows, columns) > smallest_block) {
    Index& longer = rows > columns ? rows : columns;
    longer = divide_up(longer, 2);
  }

  const Index row_records = columns * job.records_per_tuple;
  const Index buffer =
      std::clamp(std::min(budget / 16 / (2 * record_bytes), largest_buffer), row_records, rows * row_records);

  Index room = budget - tile_bytes() - 2 * buffer * record_bytes;
  const bool is_alone = size.grid.vectors * size.grid.replicas == 1;
  const bool fits = is_alone && room / job.bytes_per_vector >= size.vectors;
  const bool keeps_summaries = !fits && share * size.summary_bytes <= room / 8;
  if (keeps_summaries) room -= share * size.summary_bytes;

  const Index travelling_bytes = size.grid.vectors > 1 ? travelling_blocks * size.travelling_bytes : 0;
  // A step's blocks, and one that is being loaded for the next.
  const Index step_bytes = (size.way + 1) * job.bytes_per_vector + travelling_bytes;
  Index block = std::min(std::max(room / step_bytes, smallest_block), largest);
  const Index grain = size.on_card && size.way == 2 ? std::max(rows, columns) : 1;
  if (fits && largest >= size.vectors) {
    block = size.on_card && size.way == 2 ? overlapping_block(largest, grain) : largest;
  }

  room -= block * travelling_bytes;
  if (!is_alone && !size.on_card) room = std::min(room, shared_node_bytes);
  return {.block_vectors = block,
          .block_grain = grain,
          .held_vectors = std::max<Index>(room, 0) / job.bytes_per_vector,
          .tile_rows = rows,
          .tile_columns = columns,
          .buffer_records = buffer,
          .ranking_records = ranked,
          .keeps_own_share = keeps,
          .keeps_summaries = keeps_summaries};
}

Index choose_block_count(const JobSize& size, const MemoryPlan& plan) {
  const Index workers = Index{size.grid.vectors} * size.grid.replicas;
  // The steps of one unit come in the order that best hides the reading.
  const bool is_one_unit = workers == 1 && size.way == 2 && plan.held_vectors >= size.vectors;
  const Index fewest = is_one_unit ? 1 : divide_up(size.vectors, plan.block_vectors);
  if (workers == 1) return fewest;

  // Every part of the vectors then owns the same number of units. Opposite blocks own their pair by turns.
  const Index multiple = Index{size.grid.vectors} * (size.way == 2 ? 2 : 1);
  Index blocks = round_up(fewest, multiple);
  // Replicas cannot split a unit, so they need several each.
  while (size.grid.replicas > 1 && blocks < size.vectors &&
         Schedule(size.way, size.vectors, blocks).unit_count() < 8 * workers) {
    blocks += multiple;
  }
  return blocks;
}

}  // namespace komet::detail
