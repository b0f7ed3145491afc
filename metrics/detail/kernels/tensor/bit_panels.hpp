#pragma once

// Planes of 0 and 1 as bits, resting in the very order that `wgmma` wants in shared memory. A plain bulk copy
// can then feed it, with no tensor map.

#include <array>
#include <cstdint>

#include <komet/core/detail/cuda/intrinsics.hpp>
#include <komet/metrics/detail/kernels/kernel.hpp>
#include <komet/metrics/detail/kernels/packing.hpp>

namespace komet::detail {

/// 1,024 samples of 64 vectors: K-major, with the 128-byte swizzle (PTX ISA, "Shared Memory Matrix Layout").
struct Panel {
  static constexpr int vectors = 64;
  static constexpr int chunks = 8;
  static constexpr int words_per_chunk = 4;
  static constexpr int words = chunks * words_per_chunk;  ///< Of calls.

  struct alignas(16) Chunk {
    std::array<std::uint32_t, words_per_chunk> bits;
  };
  std::array<std::array<Chunk, chunks>, vectors> lines;

  constexpr Chunk& at(Index vector, Index chunk) { return lines[vector][chunk ^ (vector % 8)]; }

  /// The matrix descriptor of slice `slice`, of 256 samples, of the consecutive panels at this address in
  /// shared memory, which must be a multiple of 1,024.
  static constexpr std::uint64_t describe(std::uint32_t address, int slice) {
    constexpr std::uint64_t leading_offset = 1;  // Not used with a swizzle.
    constexpr std::uint64_t eight_lines = 8 * 128 / 16;
    constexpr std::uint64_t swizzle_128_bytes = 1;
    return ((address + 32 * slice) & 0x3'FFFF) >> 4 | leading_offset << 16 | eight_lines << 32 |
           swizzle_128_bytes << 62;
  }
};

/// One plane of some vectors. `Layout::soa` keeps the panels of a step together, and `Layout::aos` those of
/// 64 vectors.
struct Panels {
  Panel* data;
  int count;  ///< In each step.
  int panel_stride;
  int step_stride;

  static constexpr Index size_for(MatrixRef<const CallWord> calls) {
    return divide_up(calls.rows, Panel::vectors) * divide_up(calls.columns, Panel::words);
  }

  static constexpr Panels lay_out(Panel* memory, MatrixRef<const CallWord> calls, Layout layout) {
    const auto count = static_cast<int>(divide_up(calls.rows, Panel::vectors));
    const auto steps = static_cast<int>(divide_up(calls.columns, Panel::words));
    return {memory, count, layout == Layout::soa ? 1 : steps, layout == Layout::soa ? count : 1};
  }

  /// A block that hangs over the edge reads the last panel again, and drops those sums.
  [[nodiscard]] constexpr Panel* at(int panel, int step) const {
    return data + Index{panel < count ? panel : count - 1} * panel_stride + Index{step} * step_stride;
  }

  /// The same from this vector and word on, which must be the first of a panel.
  [[nodiscard]] constexpr Panels from(Index vector, Index word) const {
    const auto panel = static_cast<int>(vector / Panel::vectors);
    return {at(panel, static_cast<int>(word / Panel::words)), count - panel, panel_stride, step_stride};
  }
};

/// Fills whole panels, with zeros beyond the calls.
inline void pack_panels(const ExecutionSpace& space, MatrixRef<const CallWord> calls, Plane plane,
                        const Panels& panels) {
  for_each_element<Layout::aos>(
      "komet::tensor::pack_panels", space, round_up(calls.rows, Panel::vectors),
      divide_up(calls.columns, Panel::words) * Panel::chunks, KOKKOS_LAMBDA(Index vector, Index chunk) {
        Panel::Chunk packed{};
        KOMET_UNROLL
        for (int part = 0; part < Panel::words_per_chunk; ++part) {
          const Index word = chunk * Panel::words_per_chunk + part;
          if (vector < calls.rows && word < calls.columns)
            packed.bits[part] = fold_bits(read_plane(calls(vector, word), plane).nonzero);
        }
        panels.at(static_cast<int>(vector / Panel::vectors), static_cast<int>(chunk / Panel::chunks))
            ->at(vector % Panel::vectors, chunk % Panel::chunks) = packed;
      });
}

}  // namespace komet::detail
