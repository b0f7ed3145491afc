#pragma once

// Cuts a step of two blocks into tiles, and each tile down to the pairs that bounds cannot rule out.

#include <algorithm>
#include <array>
#include <limits>
#include <span>

#include <komet/core/detail/hardware.hpp>
#include <komet/core/detail/mirrored_array.hpp>
#include <komet/metrics/detail/blocks/block_envelopes.hpp>
#include <komet/metrics/detail/kernels/tile_shape.hpp>
#include <komet/metrics/detail/tiles/comparison.hpp>

namespace komet::detail {

/// The smallest part of a tile that holds some pairs, and starts at a strip of its columns.
struct TileFit {
  Range rows;
  Range columns;
  Index pairs = 0;

  /// For the pairs of a rectangle whose row comes first; see `Tile::lead`.
  static constexpr TileFit of(Range rows, Range columns, Index lead) {
    // Each column has one more of these rows than the column before it, from none up to all.
    const Index empty = lead + rows.begin;
    const auto pairs_before = [=](Index column) {
      const Index rising = clamp_to(column - empty, rows.size() + 1);
      const Index full = column - empty > rising ? column - empty - rising : 0;
      return rising * (rising - 1) / 2 + full * rows.size();
    };
    const Index first = overlap_of(columns, {empty + 1, columns.end}).begin;
    return {overlap_of(rows, {0, columns.end - 1 - lead}),
            {first / Reach::strip_columns * Reach::strip_columns, columns.end},
            pairs_before(columns.end) - pairs_before(columns.begin)};
  }

  /// Takes in pairs of later columns.
  constexpr void add(const TileFit& later) {
    if (later.pairs == 0) return;
    if (pairs == 0 || later.rows.begin < rows.begin) rows.begin = later.rows.begin;
    if (pairs == 0 || later.rows.end > rows.end) rows.end = later.rows.end;
    if (pairs == 0) columns.begin = later.columns.begin;
    columns.end = later.columns.end;
    pairs += later.pairs;
  }
};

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
  Index pairs;  ///< The wanted ones; 0 if bounds have ruled out the whole tile.
  double floor;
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

  /// Whether its rows and columns have like places in their blocks, and so, if those are sorted, are alike.
  [[nodiscard]] constexpr bool is_central(Index tile) const {
    return overlap_of(rows_of(tile), columns_of(tile)).size() > 0;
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
  Index window;             ///< Negative for none.
  MatrixRef<Range> strips;  ///< A row for each team.
  TileFit* fits;

  [[nodiscard]] constexpr bool needs(const Group& one, const Group& other) const {
    return (window < 0 || one.is_within(window, other)) && (!has_sets || (one.sets | other.sets) == 3) &&
           (!prunes || may_pass(one.envelope, other.envelope));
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

/// The tiles of one step after another. Their bounds are found for a batch at once, so that the host seldom
/// waits.
class PairTiles {
 public:
  PairTiles(const ExecutionSpace& space, const JobFacts& job) : space_(space), job_(job) {}

  void begin_step(const WorkUnit& step, TileLimit limit) {
    const Index rows = step.blocks[0].size();
    const Index columns = step.blocks[1].size();
    grid_ = {rows, columns, tile_side(rows, limit.rows), tile_side(columns, limit.columns),
             step.blocks[0] == step.blocks[1]};
    strips_ = strip_memory_.matrix(std::min(Index{batch_size}, grid_.tiles()), grid_.most_strips());
    batch_ = {};
    turn_ = -1;
    all_pairs_ = step.tuples();
    pairs_done_ = 0;
  }

  /// As `Comparison::next_tile`. A search for neighbours takes the central tiles in a round of their own,
  /// since they raise the bars most.
  bool next() {
    const Index rounds = job_.selection.neighbors ? 2 : 1;
    while (++turn_ < rounds * grid_.tiles()) {
      tile_ = turn_ % grid_.tiles();
      if (rounds == 2 && grid_.is_central(tile_) != (turn_ < grid_.tiles())) continue;
      const Index pairs = grid_.whole(tile_).pairs;
      pairs_done_ += pairs;
      if (pairs > 0) return true;
    }
    return false;
  }

  [[nodiscard]] double share_done() const {
    return static_cast<double>(pairs_done_) / static_cast<double>(all_pairs_);
  }

  /// The job's `floor` or, in a search for neighbours, the lowest bar of the present tile's vectors.
  template <class Block>
  [[nodiscard]] double own_floor(const HeldBlocks<Block>& blocks, const Collector& collector,
                                 double floor) const {
    // Ranks that divide the samples must take the same route, and only the first has bars.
    if (collector.neighborhoods() == nullptr || job_.divides_samples) return floor;
    const std::span<const Bar> bars = collector.neighborhoods()->bars();
    double lowest = std::numeric_limits<double>::infinity();
    for (int side = 0; side < 2; ++side) {
      const Range positions = side == 0 ? grid_.rows_of(tile_) : grid_.columns_of(tile_);
      for (Index position = positions.begin; position < positions.end; ++position)
        lowest = std::min(lowest, bars[blocks[side].order().number_at(position)].value);
    }
    return lowest;
  }

  /// The present tile, cut down. `may_pass` is a test of two envelopes for the execution space, which must
  /// hold if any pair of their vectors might be undefined or have a record at `floor`. Only in a search for
  /// neighbours may the floor fall.
  template <class Block, class Bound>
  PairTile cut(const HeldBlocks<Block>& blocks, const Bound& may_pass, double floor) {
    const TileFit whole = grid_.whole(tile_);
    const TileFit fit = job_.sorts_blocks() ? bounded_fit(blocks, may_pass, floor) : whole;
    if (fit.pairs == 0) return {};
    const Index first_row = grid_.rows_of(tile_).begin;
    const Index first_column = grid_.columns_of(tile_).begin;
    const Reach reach = fit.pairs < whole.pairs
                            ? Reach{strips_.row(tile_ - batch_.begin)}.from(fit.rows.begin, fit.columns.begin)
                            : Reach{};
    return {.rows = {first_row + fit.rows.begin, first_row + fit.rows.end},
            .columns = {first_column + fit.columns.begin, first_column + fit.columns.end},
            .shape = {fit.rows.size(), fit.columns.size(),
                      grid_.lead_of(tile_) + fit.rows.begin - fit.columns.begin, reach},
            .pairs = fit.pairs,
            .floor = floor};
  }

 private:
  static constexpr Index batch_size = 64;

  template <class Block, class Bound>
  TileFit bounded_fit(const HeldBlocks<Block>& blocks, const Bound& may_pass, double floor) {
    if (tile_ >= batch_.end || job_.selection.neighbors) {
      batch_ = {tile_, std::min(tile_ + (job_.selection.neighbors ? 1 : batch_size), grid_.tiles())};
      batch_floor_ = floor;
      bound(batch_, blocks, may_pass);
    } else if (floor > batch_floor_ && fits_.host()[tile_ - batch_.begin].pairs > 0) {
      bound({tile_, tile_ + 1}, blocks, may_pass);
    }
    return fits_.host()[tile_ - batch_.begin];
  }

  template <class Block, class Bound>
  void bound(Range tiles, const HeldBlocks<Block>& blocks, const Bound& may_pass) {
    const Range places{tiles.begin - batch_.begin, tiles.end - batch_.begin};
    using Bounds = BoundTiles<decltype(blocks[0].envelope(0)), Bound>;
    Kokkos::parallel_for("komet::pairs::bound_tiles",
                         TeamPolicy(space_, static_cast<int>(tiles.size()), Kokkos::AUTO).set_chunk_size(1),
                         Bounds{grid_, tiles.begin, blocks[0].envelopes(), blocks[1].envelopes(), may_pass,
                                job_.prunes, job_.has_sets(), job_.selection.window.value_or(-1),
                                strips_.row_slice(places), fits_.device() + places.begin});
    static_cast<void>(fits_.download(space_, batch_.size()));
    // A kernel that never started would otherwise rule out whatever the memory held.
    check_launches();
  }

  ExecutionSpace space_;
  const JobFacts& job_;
  // These two outlast the steps, since a card allocates slowly.
  MirroredArray<TileFit> fits_{"komet::pairs::fits", batch_size};
  Workspace<Range> strip_memory_{"komet::pairs::reach"};
  MatrixRef<Range> strips_;
  PairGrid grid_{};
  Range batch_;
  double batch_floor_ = 0;
  Index turn_ = -1;
  Index tile_ = 0;
  Index all_pairs_ = 0;
  Index pairs_done_ = 0;
};

}  // namespace komet::detail
