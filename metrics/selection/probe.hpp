#pragma once

#include <algorithm>

#include <komet/core/detail/views.hpp>
#include <komet/metrics/driver/tile_shape.hpp>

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

  constexpr bool operator()(Index row, Index column) const { return judge.passes(row, column); }
};

}  // namespace komet::detail
