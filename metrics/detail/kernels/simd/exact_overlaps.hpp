#pragma once

#include <komet/core/detail/views.hpp>
#include <komet/metrics/detail/kernels/kernel.hpp>
#include <komet/metrics/detail/kernels/simd/overlap_patch.hpp>

namespace komet::detail {

/// On the host, the sums of minima of a whole tile in double, with the bits of `sum_overlap`. It is for runs
/// that keep every pair, and so have no use for a screen.
class ExactOverlaps {
 public:
  /// With longer vectors, too few fit its memory to repay their packing.
  static constexpr Index most_samples = 32'768;

  explicit ExactOverlaps(const OverlapPatch& patch) : patch_(patch) {}

  /// The most that it holds for each vector of a tile.
  static constexpr Index bytes_per_vector(Index samples) {
    return round_up(samples, 8) * Index{sizeof(double)};
  }

  template <class Real>
  void multiply(MatrixRef<const Real> rows, MatrixRef<const Real> columns, const Tile<double>& tile);

 private:
  OverlapPatch patch_;
  Workspace<double> rows_{"komet::overlaps::rows"};
  Workspace<double> columns_{"komet::overlaps::columns"};
};

}  // namespace komet::detail
