// The sum of minima of floats, in a register tile of five rows by two vectors of columns.

#include <array>
#include <cstring>

#include <komet/metrics/kernels/simd/micro_kernel.hpp>
#include <komet/metrics/kernels/simd/targets.hpp>

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "komet/metrics/kernels/simd/minimum.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace komet::detail::HWY_NAMESPACE {
namespace {

namespace hn = hwy::HWY_NAMESPACE;

constexpr hn::CappedTag<float, 8> floats;
using Floats = hn::Vec<decltype(floats)>;

constexpr Index lanes = hn::MaxLanes(floats);
constexpr Index patch_rows = 5;
constexpr Index patch_columns = 2 * lanes;
constexpr Index strip_columns = 64;
static_assert(patch_rows <= spare_rows);

using Operand = MinimumProduct::Operand;

/// A row is one unit.
void pack_rows(const Operand& rows, PackedRows packed) {
  for (Index row = 0; row < rows.vectors.rows; ++row) {
    std::memcpy(packed.at(row, 0), rows.vectors.row(row), rows.vectors.columns * sizeof(float));
  }
}

/// Panels of `patch_columns` columns, each sample after sample, padded with zeros.
void pack_columns(const MatrixRef<const float>& columns, float* HWY_RESTRICT panels) {
  const Index length = columns.columns;
  for (Index column = 0; column < round_up(columns.rows, patch_columns); ++column) {
    float* const lane = panels + column / patch_columns * patch_columns * length + column % patch_columns;
    for (Index sample = 0; sample < length; ++sample) {
      lane[sample * patch_columns] = column < columns.rows ? columns(column, sample) : 0;
    }
  }
}

/// Multiplying by 1 changes no bit. It moves the addition off the ports that some CPUs need for the minimum.
HWY_INLINE Floats add_minimum(Floats sum, Floats a, Floats b) {
  return hn::MulAdd(hn::Min(a, b), hn::Set(floats, 1), sum);
}

HWY_INLINE void multiply_patch(PackedRows rows, const float* HWY_RESTRICT panel, Index length,
                               const Tile<float>& patch) {
  for (Index row = 0; row < patch.sums.rows; ++row) __builtin_prefetch(patch.sums.row(row), 1);

  std::array<std::array<Floats, 2>, patch_rows> sums;
  for (auto& row : sums) row = {hn::Zero(floats), hn::Zero(floats)};
#pragma GCC unroll 2
  for (Index sample = 0; sample < length; ++sample, panel += patch_columns) {
    const Floats left = hn::Load(floats, panel);
    const Floats right = hn::Load(floats, panel + lanes);
#pragma GCC unroll 8
    for (Index row = 0; row < patch_rows; ++row) {
      const Floats value = hn::Set(floats, reinterpret_cast<const float*>(rows.at(row, 0))[sample]);
      sums[row][0] = add_minimum(sums[row][0], value, left);
      sums[row][1] = add_minimum(sums[row][1], value, right);
    }
  }

#pragma GCC unroll 8
  for (Index row = 0; row < patch_rows; ++row) {
    std::array<float, patch_columns> stored;
    hn::StoreU(sums[row][0], floats, stored.data());
    hn::StoreU(sums[row][1], floats, stored.data() + lanes);
    if (row < patch.sums.rows) update_row(patch, row, stored);
  }
}

void multiply_strip(const Strip<MinimumProduct>& strip) {
  auto* const panels = reinterpret_cast<float*>(strip.scratch);
  pack_columns(strip.columns.vectors, panels);
  const Index length = strip.columns.vectors.columns;
  const MatrixRef<float> sums = strip.tile.sums;

  // A band of rows stays in the L2 cache while each panel, in the L1 cache, sweeps down it.
  constexpr Index band_rows = 16 * patch_rows;
  for (Index band = 0; band < sums.rows; band += band_rows) {
    for (Index column = 0; column < sums.columns; column += patch_columns) {
      for (Index row = band; row < std::min(band + band_rows, sums.rows); row += patch_rows) {
        multiply_patch(strip.packed.from(row), panels + column * length, length,
                       strip.tile.part({row, std::min(row + patch_rows, sums.rows)},
                                       {column, std::min(column + patch_columns, sums.columns)}));
      }
    }
  }
}

}  // namespace

MicroKernel<MinimumProduct> register_tile(Caches caches) {
  const Index depth = std::min<Index>(caches.level_1 / 2 / (patch_columns * sizeof(float)), 512);
  return {.depth = depth,
          .unit_elements = depth,
          .unit_bytes = depth * Index{sizeof(float)} + cache_line,
          .strip_columns = strip_columns,
          .scratch_bytes = strip_columns * depth * Index{sizeof(float)},
          .scratch_per_row = 0,
          .suits = nullptr,
          .pack_rows = pack_rows,
          .multiply_strip = multiply_strip};
}

}  // namespace komet::detail::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace komet::detail {

HWY_EXPORT(register_tile);

MicroKernel<MinimumProduct> minimum_micro_kernel(std::int64_t target, Caches caches) {
  return HWY_DISPATCH_TABLE(register_tile)[dispatch_index(target)](caches);
}

}  // namespace komet::detail
#endif
