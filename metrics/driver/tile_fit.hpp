#pragma once

// How large a tile is, before bounds and after.

#include <algorithm>

#include <komet/core/detail/mirrored_array.hpp>
#include <komet/metrics/kernels/reach.hpp>

namespace komet::detail {

/// The side of the tiles along a block: near-equal, and whole strips if `longest` has room for one.
constexpr Index tile_side(Index vectors, Index longest) {
  constexpr Index strip = Reach::strip_columns;
  if (vectors <= longest) return vectors;
  const Index most = longest < strip ? longest : longest / strip * strip;
  return std::min(round_up(divide_up(vectors, divide_up(vectors, most)), strip), most);
}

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

/// Room for what bounds leave of a batch of tiles. It outlasts the steps, since a card allocates slowly.
struct TileFits {
  static constexpr Index batch = 64;

  MirroredArray<TileFit> fits{"komet::pairs::fits", batch};
  Workspace<Range> strips{"komet::pairs::reach"};
};

}  // namespace komet::detail
