#pragma once

#include <komet/comm/detail/schedule.hpp>

namespace komet::detail {

struct BlockPair {
  Range rows;
  Range columns;
};

/// A work unit's two blocks, and one that is on its way for the next.
inline constexpr Index most_held_blocks = 3;

/// Brings vectors into the execution space a piece at a time, so that reading can run beside the products.
class BlockLoader {
 public:
  virtual ~BlockLoader() = default;

  /// Makes room for the blocks of a unit and of the one after it, keeping what is there already.
  virtual void hold(const BlockPair& unit, const BlockPair& next) = 0;

  /// Loads the unit's blocks at least as far as these vectors, for the work that is queued from now on.
  virtual void load(Range rows, Range columns) = 0;

  /// Starts to load the next tile's columns or, if those are there, a share of the next unit's block that
  /// will have it whole by the end of this unit.
  virtual void load_ahead(Index tile_columns, Index tiles_left) = 0;
};

}  // namespace komet::detail
