#pragma once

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

}  // namespace komet::detail
