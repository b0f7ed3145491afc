#pragma once

#include <komet/core/detail/views.hpp>
#include <komet/metrics/detail/kernels/kernel.hpp>
#include <komet/metrics/detail/kernels/simd/overlap_patch.hpp>

namespace komet::detail {

/// On the host, the sums of minima of a whole tile, for runs that keep every pair and so have no use for a
/// screen.
class TileOverlaps {
 public:
  /// With longer vectors, too few fit its memory to repay their packing.
  static constexpr Index most_samples = 32'768;

  explicit TileOverlaps(const OverlapPatches& patches) : patches_(patches) {}

  /// The most that it holds for each vector of a tile.
  static constexpr Index bytes_per_vector(Index samples) {
    return (samples + float_run) * Index{sizeof(double)};
  }

  /// With the bits of `sum_overlap`.
  template <class Real>
  void multiply(MatrixRef<const Real> rows, MatrixRef<const Real> columns, const Tile<double>& tile);

  /// Twice as fast. No term goes through more than 14 additions in float, so a sum is off by at most that
  /// many times 2^-24 of itself, unless it is infinite. Its bits are the same on every CPU and in every tile.
  void multiply_in_floats(MatrixRef<const float> rows, MatrixRef<const float> columns,
                          const Tile<double>& tile);

 private:
  OverlapPatches patches_;
  Workspace<std::byte> rows_{"komet::overlaps::rows"};
  Workspace<std::byte> columns_{"komet::overlaps::columns"};
};

}  // namespace komet::detail
