#pragma once

// How the host's threads share a tile.

#include <vector>

#include <komet/metrics/detail/kernels/kernel.hpp>

namespace komet::detail {

/// One thread's work: a narrow strip of a tile's columns, swept down a band of its rows.
struct StripTask {
  Range rows;
  Range columns;
};

struct StripDealer {
  /// So many tasks for each thread even out their speeds.
  static constexpr Index tasks_per_worker = 4;
  /// A strip's set-up costs as much as some tens of rows.
  static constexpr Index least_band_rows = 256;

  Index workers;
  Index strip_columns;
  Index band_rows;  ///< The most.

  /// A tile that gives each thread its tasks at their full size. It is near to square, so that few of them
  /// are lost on the diagonal or to a bound.
  [[nodiscard]] TileShape best_tile() const;

  /// As in `KernelShape`.
  [[nodiscard]] Index least_side() const;

  /// Tasks that cover the wanted sums, from the last strip, which on the diagonal is the longest. Bands are
  /// shorter where there would be too few.
  [[nodiscard]] std::vector<StripTask> deal(const TileShape& shape) const;
};

}  // namespace komet::detail
