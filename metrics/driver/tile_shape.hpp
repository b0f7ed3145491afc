#pragma once

#include <komet/metrics/kernels/reach.hpp>

namespace komet::detail {

/// Which sums of a tile are wanted. `Tile` explains the members.
struct TileShape {
  Index rows = 0;
  Index columns = 0;
  Index lead = 0;
  Reach reach{};

  /// For a `lead` that rules out nothing.
  static constexpr TileShape whole(Index rows, Index columns) { return {rows, columns, -rows}; }

  [[nodiscard]] constexpr bool wants(Index row, Index column) const {
    return row + lead < column && reach.narrow({row, row + 1}, {column, column + 1}).size() > 0;
  }
};

}  // namespace komet::detail
