#pragma once

#include <cstdint>

#include <komet/core/detail/views.hpp>
#include <komet/metrics/driver/tile_shape.hpp>
#include <komet/metrics/kernels/kernel.hpp>

namespace komet::detail {

/// Evenly spaced rows and columns of a tile. Their product tells what a screen would let through, where the
/// tile's own is never stored to be probed.
struct TileSample {
  static constexpr Index longest_side = 512;

  TileShape tile;
  Index row_step = divide_up(tile.rows, longest_side);
  Index column_step = divide_up(tile.columns, longest_side);

  [[nodiscard]] constexpr Index rows() const { return divide_up(tile.rows, row_step); }
  [[nodiscard]] constexpr Index columns() const { return divide_up(tile.columns, column_step); }

  template <class T>
  [[nodiscard]] constexpr MatrixRef<T> rows_of(MatrixRef<T> vectors) const {
    return {vectors.data, rows(), vectors.columns, vectors.stride * row_step};
  }
  template <class T>
  [[nodiscard]] constexpr MatrixRef<T> columns_of(MatrixRef<T> vectors) const {
    return {vectors.data, columns(), vectors.columns, vectors.stride * column_step};
  }

  /// For all the sample's sums.
  [[nodiscard]] Tile<std::int32_t> sums_in(Workspace<std::int32_t>& workspace) const {
    return {workspace.matrix(rows(), columns()), -rows()};
  }
};

/// The share of a sample's wanted sums that pass, or 0 if it has none. `Screen::passes` is given positions in
/// the sample.
template <class Screen>
double passing_share(const ExecutionSpace& space, const TileSample& sample, MatrixRef<std::int32_t> sums,
                     const Screen& screen) {
  // Two counts in one number, since each reduction waits for the device.
  constexpr Index one_wanted = Index{1} << 32;
  Index counts = 0;
  Kokkos::parallel_reduce(
      "komet::sample::count", RangePolicy(space, 0, sums.rows * sums.columns),
      KOKKOS_LAMBDA(Index sum, Index & own) {
        const Index row = sum / sums.columns;
        const Index column = sum % sums.columns;
        if (sample.tile.wants(row * sample.row_step, column * sample.column_step))
          own += one_wanted + (screen.passes(row, column, sums(row, column)) ? 1 : 0);
      },
      counts);
  const Index wanted = counts / one_wanted;
  return wanted == 0 ? 0 : static_cast<double>(counts % one_wanted) / static_cast<double>(wanted);
}

/// A screen of a whole tile, for `passing_share`.
template <class Screen>
struct SampledScreen {
  Screen screen;
  TileSample sample;

  [[nodiscard]] constexpr bool passes(Index row, Index column, std::int32_t sum) const {
    return screen.passes(row * sample.row_step, column * sample.column_step, sum);
  }
};

}  // namespace komet::detail
