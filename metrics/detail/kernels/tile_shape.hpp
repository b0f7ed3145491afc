#pragma once

// Which sums of a tile are wanted.

#include <algorithm>

#include <komet/core/index.hpp>

namespace komet::detail {

/// The rows of a tile that each strip of its columns needs, once bounds have ruled out the others.
struct Reach {
  static constexpr Index strip_columns = 64;

  const Range* strips = nullptr;  ///< In the execution space's memory. Null if nothing is ruled out.
  Index first_row = 0;            ///< Where the tile's corner lies among the strips' rows and columns.
  Index first_column = 0;

  /// Those of `rows` that any of these columns need.
  [[nodiscard]] constexpr Range narrow(Range rows, Range columns) const {
    if (strips == nullptr) return rows;
    Range needed{rows.end, rows.begin};
    const Index end = divide_up(first_column + columns.end, strip_columns);
    for (Index strip = (first_column + columns.begin) / strip_columns; strip < end; ++strip) {
      const Range some = overlap_of({strips[strip].begin - first_row, strips[strip].end - first_row}, rows);
      if (some.size() == 0) continue;
      if (some.begin < needed.begin) needed.begin = some.begin;
      if (some.end > needed.end) needed.end = some.end;
    }
    return overlap_of(needed, rows);
  }

  [[nodiscard]] constexpr Reach from(Index row, Index column) const {
    return {strips, first_row + row, first_column + column};
  }
};

/// `Tile` explains the members.
struct TileShape {
  Index rows = 0;
  Index columns = 0;
  Index lead = 0;
  Reach reach{};

  /// For a `lead` that rules out nothing.
  static constexpr TileShape whole(Index rows, Index columns) { return {rows, columns, -rows}; }

  /// The rows that any of these columns need.
  [[nodiscard]] constexpr Range wanted_rows(Range some_columns) const {
    return reach.narrow({0, clamp_to(some_columns.end - lead - 1, rows)}, some_columns);
  }

  [[nodiscard]] constexpr bool wants(Index row, Index column) const {
    return row + lead < column && reach.narrow({row, row + 1}, {column, column + 1}).size() > 0;
  }
};

/// The side of the tiles along a block: near-equal, and whole strips if `longest` has room for one.
constexpr Index tile_side(Index vectors, Index longest) {
  constexpr Index strip = Reach::strip_columns;
  if (vectors <= longest) return vectors;
  const Index most = longest < strip ? longest : longest / strip * strip;
  return std::min(round_up(divide_up(vectors, divide_up(vectors, most)), strip), most);
}

}  // namespace komet::detail
