#pragma once

#include <algorithm>
#include <array>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include <komet/metrics/detail/kernels/kernel.hpp>

namespace komet::detail {

inline constexpr Index cache_line = 64;

/// The row vectors of a tile in a micro-kernel's own form, cut into units of a fixed number of elements.
struct PackedRows {
  std::byte* data;
  Index row_stride;
  Index unit_stride;
  Index unit_elements;
  float scale;  ///< What the elements were multiplied by.

  [[nodiscard]] std::byte* at(Index row, Index unit) const {
    return data + row * row_stride + unit * unit_stride;
  }
  [[nodiscard]] PackedRows from(Index row) const {
    return {at(row, 0), row_stride, unit_stride, unit_elements, scale};
  }
};

/// The operands and the sums of a `StripTask`.
template <class Product>
struct Strip {
  PackedRows packed;
  typename Product::Operand rows;  ///< What `packed` was made from.
  typename Product::Operand columns;
  Tile<typename Product::Sum> tile;
  std::byte* scratch;
};

/// What one method on one instruction set adds to the blocking loops of `SimdKernel`.
template <class Product>
struct MicroKernel {
  using Operand = Product::Operand;

  Index depth;            ///< As in `KernelShape`.
  Index unit_elements;    ///< A unit packs so many elements of one row
  Index unit_bytes;       ///< into so many bytes.
  Index strip_columns;    ///< The most columns that `multiply_strip` takes.
  Index scratch_bytes;    ///< It needs this much scratch memory, on a cache line's boundary,
  Index scratch_per_row;  ///< and this much more for each row.

  /// The scale to pack these operands at, or nothing if it is not meant for them. Null if it takes all as
  /// they are.
  std::optional<float> (*accepts)(const Operand& rows, const Operand& columns, Index unit_elements);
  void (*pack_rows)(const Operand& rows, PackedRows packed);
  void (*multiply_strip)(const Strip<Product>& strip);
};

/// Some consecutive rows of a strip, and their running sums.
struct RowRun {
  PackedRows packed;
  Index rows;
  std::uint16_t* totals;  ///< `MicroKernel::strip_columns` for each row, in the micro-kernel's own code.
};

/// A product by table lookup, also in steps. A **round** takes one unit of each row.
struct LookupKernel {
  static constexpr Index widest_strip = 128;

  MicroKernel<CallProduct> micro;
  /// Adds to totals that start as zeros. The tables take `micro.scratch_bytes`.
  void (*add_rounds)(std::span<const RowRun> runs, const CallProduct::Operand& columns, Range rounds,
                     std::byte* tables);
  /// Writes some rows' sums, for a whole strip's columns.
  void (*read_rows)(const std::uint16_t* totals, Index rounds, MatrixRef<std::int32_t> sums);
};

/// `multiply_strip` may read this many rows past the last one, so they must exist and hold zeros.
inline constexpr Index spare_rows = 8;

/// Fetches a cache line for writing. Other cores still hold the last tile's packed rows, and a plain
/// prefetch, which is all that baseline x86-64 has a name for, would leave them there.
[[gnu::always_inline]] inline void claim_line(const std::byte* line) {
#ifdef __x86_64__
  asm volatile("prefetchw %0" : : "m"(*line));
#else
  __builtin_prefetch(line, 1);
#endif
}

/// Hands a row of sums to a tile that is at most as wide.
template <class Sum, std::size_t width>
[[gnu::always_inline]] inline void update_row(const Tile<Sum>& tile, Index row,
                                              const std::array<Sum, width>& sums) {
  Sum* const own = tile.sums.row(row);
  // A tile's rows lie too far apart for the hardware to see them coming.
  if (row + spare_rows < tile.sums.rows) {
    const Sum* const later = tile.sums.row(row + spare_rows);
    for (Index column = 0; column < tile.sums.columns; column += cache_line / sizeof(Sum)) {
      __builtin_prefetch(later + column, 1);
    }
  }
  if (tile.sums.columns != width) {
    for (Index column = 0; column < tile.sums.columns; ++column) tile.update(row, column, sums[column]);
    return;
  }
  if (tile.fresh) {  // NOLINT(bugprone-branch-clone): the check does not look inside OpenMP loops.
#pragma omp simd
    for (std::size_t column = 0; column < width; ++column) own[column] = sums[column];
  } else {
#pragma omp simd
    for (std::size_t column = 0; column < width; ++column) own[column] += sums[column];
  }
}

/// Calls `multiply(row, column, patch)` for each patch of a strip. A band of rows stays in the L2 cache while
/// each patch's columns, in the L1 cache, sweep down it.
template <Index patch_rows, Index patch_columns, class Multiply>
[[gnu::always_inline]] inline void for_each_patch(const Tile<float>& tile, const Multiply& multiply) {
  constexpr Index band_rows = 16 * patch_rows;
  const MatrixRef<float> sums = tile.sums;
  for (Index band = 0; band < sums.rows; band += band_rows) {
    for (Index column = 0; column < sums.columns; column += patch_columns) {
      for (Index row = band; row < std::min(band + band_rows, sums.rows); row += patch_rows) {
        const Tile<float> patch = tile.part({row, std::min(row + patch_rows, sums.rows)},
                                            {column, std::min(column + patch_columns, sums.columns)});
        for (Index own = 0; own < patch.sums.rows; ++own) __builtin_prefetch(patch.sums.row(own), 1);
        multiply(row, column, patch);
      }
    }
  }
}

/// The bytes of one core's data caches.
struct Caches {
  Index level_1;
  Index level_2;
};

/// This CPU's, held to the range that the micro-kernels are meant for.
Caches cache_sizes();

struct InstructionSet {
  std::int64_t target;  ///< Highway's bit for it.
  std::string name;
};

/// The instruction sets that were compiled in and that this CPU has, the best first.
std::vector<InstructionSet> instruction_sets();

/// Other processors take several instructions for the step of `byte_levels_micro_kernel`.
#ifdef __x86_64__
inline constexpr bool has_quick_byte_differences = true;
#else
inline constexpr bool has_quick_byte_differences = false;
#endif

LookupKernel bit_lookups(std::int64_t target);
LookupKernel sign_lookups(std::int64_t target);
MicroKernel<MinimumProduct> byte_levels_micro_kernel(std::int64_t target);
MicroKernel<MinimumProduct> sparse_counts_micro_kernel(std::int64_t target, Caches caches);
MicroKernel<MinimumProduct> rounded_micro_kernel(std::int64_t target, Caches caches);
MicroKernel<MinimumProduct> float_micro_kernel(std::int64_t target, Caches caches);

}  // namespace komet::detail
