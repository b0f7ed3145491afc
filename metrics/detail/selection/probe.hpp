#pragma once

// Quick looks at a tile, which choose the cheapest route through it.

#include <algorithm>
#include <cstdint>

#include <komet/core/detail/views.hpp>
#include <komet/metrics/detail/kernels/kernel.hpp>
#include <komet/metrics/detail/kernels/tile_shape.hpp>
#include <komet/metrics/detail/selection/floors.hpp>

namespace komet::detail {

/// In a scan, counting one product on its own costs about as much as a kernel's products for this many.
inline constexpr Index lone_product_cost = runs_on_host ? 32 : 512;

/// Whether, judged by a scatter of a tile's wanted sums, `is_costly(row, column)` holds for at most one in
/// `rarity`. The scatter is the same every time.
template <class IsCostly>
bool is_rare(const ExecutionSpace& space, const TileShape& shape, Index rarity, const IsCostly& is_costly) {
  const Index sums = shape.rows * shape.columns;
  Index balance = 0;
  Kokkos::parallel_reduce(
      "komet::probe", RangePolicy(space, 0, std::min(sums, std::max(16 * rarity, 64 * lone_product_cost))),
      KOKKOS_LAMBDA(Index probe, Index & extra_cost) {
        constexpr Index large_prime = 2'654'435'761;
        const Index sum = probe * large_prime % sums;
        const Index row = sum / shape.columns;
        const Index column = sum % shape.columns;
        if (shape.wants(row, column)) extra_cost += is_costly(row, column) ? rarity - 1 : -1;
      },
      balance);
  return balance <= 0;
}

/// For `is_rare`: what a judge's screen lets through.
template <class TileJudge>
struct Passes {
  TileJudge judge;
  Floors floors{};

  constexpr bool operator()(Index row, Index column) const { return floors.pass(judge, row, column); }
};

/// Evenly spaced rows and columns of a tile. Their product tells what a screen would let through, before
/// the tile's own is made.
struct TileSample {
  static constexpr Index longest_side = 512;

  TileShape tile;
  Index row_step = divide_up(tile.rows, longest_side);
  Index column_step = divide_up(tile.columns, longest_side);

  /// As many sums as `is_rare` looks at on a host, and never more than a small share of the tile.
  static constexpr TileSample small(const TileShape& tile) {
    const auto step = [](Index side) { return greater<Index>(divide_up(side, 64), 8); };
    return {tile, step(tile.rows), step(tile.columns)};
  }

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
  template <class Sum>
  [[nodiscard]] Tile<Sum> sums_in(Workspace<Sum>& workspace) const {
    return {workspace.matrix(rows(), columns()), -rows()};
  }
};

/// The share of a sample's wanted sums that pass, or 0 if it has none. `Screen::passes` is given positions in
/// the sample.
template <class Sum, class Screen>
double passing_share(const ExecutionSpace& space, const TileSample& sample, MatrixRef<Sum> sums,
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

  template <class Sum>
  [[nodiscard]] constexpr bool passes(Index row, Index column, Sum sum) const {
    return screen.passes(row * sample.row_step, column * sample.column_step, sum);
  }
};

}  // namespace komet::detail
