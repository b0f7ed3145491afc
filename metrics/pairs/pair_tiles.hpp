#pragma once

// Cuts a step of two blocks into tiles, and each tile down to the pairs that bounds cannot rule out.

#include <algorithm>
#include <array>
#include <concepts>
#include <cstdint>
#include <vector>

#include <komet/metrics/driver/tile_shape.hpp>
#include <komet/metrics/driver/worker.hpp>

namespace komet::detail {

/// Where a tile's pairs come from. `Strip` is some consecutive vectors of a block.
template <class Strip>
struct PairPlaces {
  static constexpr int way = 2;

  std::array<Strip, 2> strips;

  /// Each vector's position in its strip.
  [[nodiscard]] constexpr std::array<Index, 2> at(Index row, Index column) const { return {row, column}; }
  [[nodiscard]] constexpr bool includes(Index /*row*/, Index /*column*/) const { return true; }
};

struct PairTile {
  Range rows;  ///< Positions in the blocks.
  Range columns;
  TileShape shape;
  Index pairs;   ///< The wanted ones.
  double floor;  ///< From `Worker::agree_on_floor`.
};

/// What bounds need to know of any of some vectors. A default one stands for none.
template <class T>
concept Envelope =
    std::default_initializable<T> && requires(T envelope, const T other) { envelope.add(other); };

/// The vectors of a block that lie along one side of a tile.
template <Envelope BlockEnvelope>
struct TileSide {
  struct Group {
    BlockEnvelope envelope{};
    std::uint8_t sets = 0;  ///< A bit for each set that it draws on.

    void add(const Group& other) {
      envelope.add(other.envelope);
      sets |= other.sets;
    }
  };

  Range positions;
  Group whole{};
  std::vector<Group> groups{};  ///< One for each strip.

  [[nodiscard]] Range group(Index number) const {
    return piece_of({0, positions.size()}, Reach::strip_columns, number);
  }
};

template <class Block>
auto cut_into_sides(const Block& block, Index longest, bool with_groups) {
  using Side = TileSide<decltype(block.envelope(0))>;
  const Range all{0, block.order().size()};
  const Index length = std::min(
      round_up(divide_up(all.size(), divide_up(all.size(), longest)), Reach::strip_columns), longest);
  std::vector<Side> sides;
  for (Index piece = 0; piece < divide_up(all.size(), length); ++piece) {
    Side& side = sides.emplace_back(Side{piece_of(all, length, piece)});
    if (!with_groups) continue;
    side.groups.resize(divide_up(side.positions.size(), Reach::strip_columns));
    for (Index position = side.positions.begin; position < side.positions.end; ++position) {
      const std::uint8_t set = block.order().in_second_set(position) ? 2 : 1;
      side.groups[(position - side.positions.begin) / Reach::strip_columns].add(
          {block.envelope(position), set});
    }
    for (const auto& group : side.groups) side.whole.add(group);
  }
  return sides;
}

/// For each strip of columns, the rows from the first group that it needs to the last.
template <class Side, class Needs>
std::vector<Range> find_reach(const Side& rows, const Side& columns, const Needs& needs) {
  std::vector<Range> strips(columns.groups.size());
  if (!needs(rows.whole, columns.whole)) return strips;
  for (std::size_t strip = 0; strip < strips.size(); ++strip) {
    const auto is_needed = [&](const auto& group) { return needs(group, columns.groups[strip]); };
    if (!is_needed(rows.whole)) continue;
    Range groups{0, std::ssize(rows.groups)};
    while (groups.size() > 0 && !is_needed(rows.groups[groups.begin])) ++groups.begin;
    while (groups.size() > 1 && !is_needed(rows.groups[groups.end - 1])) --groups.end;
    if (groups.size() > 0) strips[strip] = {rows.group(groups.begin).begin, rows.group(groups.end - 1).end};
  }
  return strips;
}

/// The smallest tile that holds all the pairs within `strips` whose row comes first. It has no reach yet.
inline PairTile fit_tile(Range rows, Range columns, Index lead, const std::vector<Range>& strips) {
  Range used_rows{rows.size(), 0};
  Range used_columns{columns.size(), 0};
  Index pairs = 0;
  for (Index column = 0; column < columns.size(); ++column) {
    const Range wanted = overlap_of(strips[column / Reach::strip_columns], {0, column - lead});
    if (wanted.size() == 0) continue;
    pairs += wanted.size();
    used_rows = {std::min(used_rows.begin, wanted.begin), std::max(used_rows.end, wanted.end)};
    used_columns = {std::min(used_columns.begin, column / Reach::strip_columns * Reach::strip_columns),
                    column + 1};
  }
  return {.rows = {rows.begin + used_rows.begin, rows.begin + used_rows.end},
          .columns = {columns.begin + used_columns.begin, columns.begin + used_columns.end},
          .shape = {used_rows.size(), used_columns.size(), lead + used_rows.begin - used_columns.begin},
          .pairs = pairs,
          .floor = 0};
}

/// Calls `visit(PairTile)` for each tile that has a pair left. `make_bound(floor)` gives a test of two
/// envelopes, which must hold if any pair of their vectors might have a record or be undefined.
template <class Block, class MakeBound, class Visit>
void for_each_pair_tile(const JobContext& job, Worker& worker, const Block& row_block,
                        const Block& column_block, const MakeBound& make_bound, const Visit& visit) {
  const auto bands = cut_into_sides(row_block, worker.plan().tile_rows, job.sorts_blocks());
  const auto pieces = cut_into_sides(column_block, worker.plan().tile_columns, job.sorts_blocks());
  const bool is_diagonal = &row_block == &column_block;
  const auto row_count = static_cast<double>(row_block.order().size());
  const double all_pairs =
      row_count * (is_diagonal ? (row_count - 1) / 2 : static_cast<double>(column_block.order().size()));

  Index done = 0;
  for (const auto& rows : bands) {
    for (const auto& columns : pieces) {
      const Index lead =
          is_diagonal ? rows.positions.begin - columns.positions.begin : -rows.positions.size();
      std::vector<Range> strips(divide_up(columns.positions.size(), Reach::strip_columns),
                                {0, rows.positions.size()});
      PairTile tile = fit_tile(rows.positions, columns.positions, lead, strips);
      if (tile.pairs == 0) continue;
      done += tile.pairs;

      const double floor = worker.agree_on_floor();
      if (job.sorts_blocks()) {
        const auto may_pass = make_bound(floor);
        strips = find_reach(rows, columns, [&](const auto& one, const auto& other) {
          const bool spans_sets = job.selection.in_second_set.empty() || (one.sets | other.sets) == 3;
          return spans_sets && (!job.prunes || may_pass(one.envelope, other.envelope));
        });
        const Index unpruned = tile.pairs;
        tile = fit_tile(rows.positions, columns.positions, lead, strips);
        if (tile.pairs > 0 && tile.pairs < unpruned) {
          tile.shape.reach = worker.upload_reach(strips).from(tile.rows.begin - rows.positions.begin,
                                                              tile.columns.begin - columns.positions.begin);
        }
      }
      tile.floor = floor;
      if (tile.pairs > 0) visit(tile);
      worker.advance(static_cast<double>(done) / all_pairs);
    }
  }
}

}  // namespace komet::detail
