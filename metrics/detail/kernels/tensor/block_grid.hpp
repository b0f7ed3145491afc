#pragma once

// How thread blocks cover a tile.

#include <komet/core/index.hpp>

namespace komet::detail {

inline constexpr int warp_size = 32;

struct Corner {
  int row;
  int column;
};

/// Blocks that run together go down a band of eight before they go across, so they share reads in the L2
/// cache.
constexpr Corner place_block(int block, int blocks_down, int blocks_across) {
  constexpr int band = 8;
  const int first_row = block / (band * blocks_across) * band;
  const int rows = blocks_down - first_row < band ? blocks_down - first_row : band;
  const int within = block % (band * blocks_across);
  return {first_row + within % rows, within / rows};
}

/// A tile of `rows` x `columns`, cut into numbered blocks.
template <int block_rows, int block_columns>
struct BlockGrid {
  int rows;
  int columns;

  [[nodiscard]] constexpr int count() const { return down() * across(); }

  [[nodiscard]] constexpr Corner corner(int block) const {
    const Corner place = place_block(block, down(), across());
    return {place.row * block_rows, place.column * block_columns};
  }

  /// Whether a `Tile` or a `CandidateList` wants any sum of the block at this corner.
  template <class Output>
  [[nodiscard]] constexpr bool is_wanted(Corner at, const Output& output) const {
    const Range own_columns = overlap_of({at.column, at.column + block_columns}, {0, columns});
    return at.row + output.lead < own_columns.end - 1 &&
           output.reach.narrow({at.row, at.row + block_rows}, own_columns).size() > 0;
  }

  [[nodiscard]] constexpr bool holds(int row, int column) const { return row < rows && column < columns; }

 private:
  [[nodiscard]] constexpr int down() const { return (rows - 1) / block_rows + 1; }
  [[nodiscard]] constexpr int across() const { return (columns - 1) / block_columns + 1; }
};

}  // namespace komet::detail
