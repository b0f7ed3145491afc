#pragma once

// Cuts a step of two blocks into tiles, and each tile down to the pairs that bounds cannot rule out.

#include <algorithm>
#include <array>

#include <komet/core/detail/hardware.hpp>
#include <komet/metrics/driver/tile_fit.hpp>
#include <komet/metrics/driver/tile_shape.hpp>
#include <komet/metrics/driver/worker.hpp>
#include <komet/metrics/pairs/block_envelopes.hpp>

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

/// The tiles of a step, numbered along one band of rows after another.
struct PairGrid {
  Index rows;  ///< In the blocks.
  Index columns;
  Index tile_rows;
  Index tile_columns;
  bool is_diagonal;

  [[nodiscard]] constexpr Index across() const { return divide_up(columns, tile_columns); }
  [[nodiscard]] constexpr Index tiles() const { return divide_up(rows, tile_rows) * across(); }
  [[nodiscard]] constexpr Index most_strips() const { return divide_up(tile_columns, Reach::strip_columns); }

  [[nodiscard]] constexpr Range rows_of(Index tile) const {
    return piece_of({0, rows}, tile_rows, tile / across());
  }
  [[nodiscard]] constexpr Range columns_of(Index tile) const {
    return piece_of({0, columns}, tile_columns, tile % across());
  }
  [[nodiscard]] constexpr Index lead_of(Index tile) const {
    return is_diagonal ? rows_of(tile).begin - columns_of(tile).begin : -rows_of(tile).size();
  }

  /// With nothing ruled out.
  [[nodiscard]] constexpr TileFit whole(Index tile) const {
    return TileFit::of({0, rows_of(tile).size()}, {0, columns_of(tile).size()}, lead_of(tile));
  }
};

/// Bounds some tiles, a team to each. For each strip of columns, it finds the rows from the first group that
/// the strip needs to the last.
template <Envelope BlockEnvelope, class Bound>
struct BoundTiles {
  using Group = EnvelopeGroup<BlockEnvelope>;

  PairGrid grid;
  Index first_tile;
  EnvelopeTree<BlockEnvelope> row_tree;
  EnvelopeTree<BlockEnvelope> column_tree;
  Bound may_pass;
  bool prunes;
  bool has_sets;
  MatrixRef<Range> strips;  ///< A row for each team.
  TileFit* fits;

  [[nodiscard]] constexpr bool needs(const Group& one, const Group& other) const {
    return (!has_sets || (one.sets | other.sets) == 3) && (!prunes || may_pass(one.envelope, other.envelope));
  }

  /// How many groups at one end of `rows` a strip does not need. The search leaps, since on a card one thread
  /// would otherwise try hundreds in turn.
  [[nodiscard]] constexpr Index groups_spared(Range rows, bool at_end, const Group& strip) const {
    constexpr Index step = Reach::strip_columns;
    const Index groups = divide_up(rows.size(), step);
    Index spared = 0;
    for (Index leap = 1; leap > 0; leap = clamp_to(leap, groups - spared)) {
      const Index begin = rows.begin + (at_end ? groups - spared - leap : spared) * step;
      if (needs(row_tree.of(overlap_of({begin, begin + leap * step}, rows)), strip)) {
        leap /= 2;
      } else {
        spared += leap;
        leap *= 2;
      }
    }
    return spared;
  }

  /// Counted from the first of `rows`.
  [[nodiscard]] constexpr Range rows_needed(Range rows, const Group& strip) const {
    constexpr Index step = Reach::strip_columns;
    const Index begin = groups_spared(rows, false, strip) * step;
    if (begin >= rows.size()) return {};
    const Index end = round_up(rows.size(), step) - groups_spared(rows, true, strip) * step;
    return overlap_of({begin, end}, {0, rows.size()});
  }

  KOKKOS_FUNCTION void operator()(const Team& team) const {
    const Index tile = first_tile + team.league_rank();
    const Range rows = grid.rows_of(tile);
    const Range columns = grid.columns_of(tile);
    Range* const reach = strips.row(team.league_rank());
    const Group all_rows = row_tree.of(rows);
    const bool is_needed = grid.whole(tile).pairs > 0 && needs(all_rows, column_tree.of(columns));
    const Index strip_count = is_needed ? divide_up(columns.size(), Reach::strip_columns) : 0;

    Kokkos::parallel_for(Kokkos::TeamThreadRange(team, strip_count), [&](Index number) {
      const Group strip = column_tree.of(piece_of(columns, Reach::strip_columns, number));
      reach[number] = needs(all_rows, strip) ? rows_needed(rows, strip) : Range{};
    });
    team.team_barrier();
    if (team.team_rank() != 0) return;
    const Index lead = grid.lead_of(tile);
    TileFit fit;
    for (Index number = 0; number < strip_count; ++number)
      fit.add(TileFit::of(reach[number], piece_of({0, columns.size()}, Reach::strip_columns, number), lead));
    fits[team.league_rank()] = fit;
  }
};

/// Gives the fit and the reach of one tile after another. They are found for a batch of tiles at once, so
/// that the host seldom waits for them.
template <class Block, class MakeBound>
class TileBounds {
 public:
  TileBounds(const JobContext& job, TileFits& memory, const PairGrid& grid, const Block& row_block,
             const Block& column_block, const MakeBound& make_bound)
      : job_(job),
        fits_(memory.fits),
        strips_(memory.strips.matrix(std::min(TileFits::batch, grid.tiles()), grid.most_strips())),
        grid_(grid),
        row_block_(row_block),
        column_block_(column_block),
        make_bound_(make_bound) {}

  /// Neither the tile's number nor the floor may fall from call to call.
  TileFit fit(Index tile, double floor) {
    if (tile >= batch_.end) {
      batch_ = {tile, std::min(tile + TileFits::batch, grid_.tiles())};
      batch_floor_ = floor;
      bound(batch_, floor);
    } else if (floor > batch_floor_ && fits_.host()[tile - batch_.begin].pairs > 0) {
      bound({tile, tile + 1}, floor);
    }
    return fits_.host()[tile - batch_.begin];
  }

  /// Of the tile that was fitted last. It is valid for the work that is queued until the next.
  [[nodiscard]] Reach reach(Index tile) const { return {strips_.row(tile - batch_.begin)}; }

 private:
  void bound(Range tiles, double floor) {
    const Range places{tiles.begin - batch_.begin, tiles.end - batch_.begin};
    using Bounds = BoundTiles<decltype(row_block_.envelope(0)), decltype(make_bound_(floor))>;
    Kokkos::parallel_for(
        "komet::pairs::bound_tiles",
        TeamPolicy(job_.space, static_cast<int>(tiles.size()), Kokkos::AUTO).set_chunk_size(1),
        Bounds{grid_, tiles.begin, row_block_.envelopes(), column_block_.envelopes(), make_bound_(floor),
               job_.prunes, !job_.selection.in_second_set.empty(), strips_.row_slice(places),
               fits_.device() + places.begin});
    static_cast<void>(fits_.download(job_.space, batch_.size()));
    // A kernel that never started would otherwise rule out whatever the memory held.
    check_launches();
  }

  const JobContext& job_;
  const MirroredArray<TileFit>& fits_;
  MatrixRef<Range> strips_;
  PairGrid grid_;
  const Block& row_block_;
  const Block& column_block_;
  const MakeBound& make_bound_;
  Range batch_;
  double batch_floor_ = 0;
};

/// Calls `visit(PairTile)` for each tile that has a pair left. `make_bound(floor)` gives a test of two
/// envelopes for the execution space, which must hold if any pair of their vectors might have a record or be
/// undefined.
template <class Block, class MakeBound, class Visit>
void for_each_pair_tile(const JobContext& job, Worker& worker, const Block& row_block,
                        const Block& column_block, const MakeBound& make_bound, const Visit& visit) {
  const Index row_count = row_block.order().size();
  const Index column_count = column_block.order().size();
  const PairGrid grid{row_count, column_count, tile_side(row_count, worker.plan().tile_rows),
                      tile_side(column_count, worker.plan().tile_columns), &row_block == &column_block};
  const Index all_pairs = grid.is_diagonal ? row_count * (row_count - 1) / 2 : row_count * column_count;
  TileBounds bounds(job, worker.tile_fits(), grid, row_block, column_block, make_bound);

  Index done = 0;
  for (Index number = 0; number < grid.tiles(); ++number) {
    const TileFit whole = grid.whole(number);
    if (whole.pairs == 0) continue;
    done += whole.pairs;

    const double floor = worker.agree_on_floor();
    const TileFit fit = job.sorts_blocks() ? bounds.fit(number, floor) : whole;
    if (fit.pairs > 0) {
      const Index first_row = grid.rows_of(number).begin;
      const Index first_column = grid.columns_of(number).begin;
      const Reach reach =
          fit.pairs < whole.pairs ? bounds.reach(number).from(fit.rows.begin, fit.columns.begin) : Reach{};
      visit(PairTile{.rows = {first_row + fit.rows.begin, first_row + fit.rows.end},
                     .columns = {first_column + fit.columns.begin, first_column + fit.columns.end},
                     .shape = {fit.rows.size(), fit.columns.size(),
                               grid.lead_of(number) + fit.rows.begin - fit.columns.begin, reach},
                     .pairs = fit.pairs,
                     .floor = floor});
    }
    worker.advance(static_cast<double>(done) / static_cast<double>(all_pairs));
  }
}

}  // namespace komet::detail
