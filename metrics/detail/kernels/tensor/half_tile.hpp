#pragma once

// The product of calls on FP16 Tensor Cores: WMMA 16 x 16 x 16 with FP32 sums, from Volta on. Calls cross the
// memory at two bits each, and become halves only in shared memory.

#include <array>
#include <cstdint>

#include <komet/metrics/detail/kernels/tensor/tensor_kernel.hpp>

namespace komet::detail {

/// 32 samples of one vector.
struct alignas(8) SignedBits {
  std::uint32_t nonzero;
  std::uint32_t negative;
};

/// Samples `pair` and `pair + 16`, as the two IEEE halves of one word.
constexpr std::uint32_t two_halves(SignedBits bits, int pair) {
  constexpr std::uint32_t one = 0x3C00;
  return (bits.nonzero >> pair & 0x1'0001) * one | (bits.negative >> pair & 0x1'0001) << 15;
}

/// A block of 2 x 4 warps, each with 64 x 32 pairs. In a step, each thread expands one word of one vector.
struct HalfTile {
  using Element = SignedBits;
  static constexpr int elements_per_step = 1;
  static constexpr int words_per_step = 1;
  static constexpr int block_rows = 128;
  static constexpr int block_columns = 128;
  static constexpr int threads = block_rows + block_columns;
  static constexpr int side = 16;  ///< Of one instruction.

  struct alignas(16) EightHalves {
    std::array<std::uint32_t, 4> words;
  };
  /// Four of these hold a step. The fifth shifts each vector to other banks than its neighbours'.
  using StagedVector = std::array<EightHalves, 5>;
  static constexpr int halves_per_vector = sizeof(StagedVector) / 2;

  /// WMMA wants each matrix to start on a multiple of 32 bytes.
  struct alignas(32) Shared {
    std::array<std::array<StagedVector, threads>, 2> stages;  ///< The block's rows, then its columns.
    std::array<std::array<float, std::size_t{side} * side>, threads / warp_size> sums;
  };

  static constexpr SignedBits pack(const CallProduct::Operand& operand, Index vector, Index word) {
    const Trits trits = read_plane(operand.vectors(vector, word), operand.plane);
    return {fold_bits(trits.nonzero), fold_bits(trits.negative)};
  }

  template <class Thread, class Grid>
  KOKKOS_FORCEINLINE_FUNCTION static void run(Thread& thread, Shared& shared, const Grid& grid,
                                              Corner block) {
    const int rank = thread.rank();
    const Corner warp{rank / warp_size / 4 * 64, rank / warp_size % 4 * 32};
    const bool has_row = rank < block_rows;
    const SignedBits* const words =
        has_row ? grid.rows.at(block.row + rank, 0) : grid.columns.at(block.column + rank - block_rows, 0);
    const Index stride = has_row ? grid.rows.element_stride : grid.columns.element_stride;

    std::array<typename Thread::SumFragment, 8> sums;
    KOMET_UNROLL
    for (int patch = 0; patch < 8; ++patch) thread.clear(sums[patch]);

    SignedBits next = words[0];
    for (int step = 0; step < grid.steps; ++step) {
      // With two buffers, one barrier a step is enough: whoever has passed it has left the other buffer.
      auto& stage = shared.stages[step % 2];
      expand(next, stage[rank]);
      if (step + 1 < grid.steps) next = words[(step + 1) * stride];
      thread.barrier();
      multiply(thread, &stage[warp.row], &stage[block_rows + warp.column], sums);
    }

    // Which lane holds which sum is not documented, so they pass through shared memory.
    auto& stored = shared.sums[rank / warp_size];
    KOMET_UNROLL
    for (int patch = 0; patch < 8; ++patch) {
      thread.store(stored.data(), sums[patch], side);
      thread.warp_barrier();
      for (int slot = rank % warp_size; slot < side * side; slot += warp_size) {
        grid.put(block.row + warp.row + patch / 2 * side + slot / side,
                 block.column + warp.column + patch % 2 * side + slot % side,
                 static_cast<std::int32_t>(stored[slot]));
      }
      thread.warp_barrier();
    }
  }

 private:
  KOKKOS_FORCEINLINE_FUNCTION static void expand(SignedBits bits, StagedVector& staged) {
    KOMET_UNROLL
    for (int part = 0; part < 4; ++part) {
      staged[part] = {{two_halves(bits, 4 * part), two_halves(bits, 4 * part + 1),
                       two_halves(bits, 4 * part + 2), two_halves(bits, 4 * part + 3)}};
    }
  }

  template <class Thread>
  KOKKOS_FORCEINLINE_FUNCTION static void multiply(Thread& thread, const StagedVector* rows,
                                                   const StagedVector* columns,
                                                   std::array<typename Thread::SumFragment, 8>& sums) {
    KOMET_UNROLL
    for (int part = 0; part < 4; part += 2) {
      std::array<typename Thread::ColumnFragment, 2> right;
      thread.load(right[0], &columns[0][part], halves_per_vector);
      thread.load(right[1], &columns[side][part], halves_per_vector);
      KOMET_UNROLL
      for (int down = 0; down < 4; ++down) {
        typename Thread::RowFragment left;
        thread.load(left, &rows[Index{down} * side][part], halves_per_vector);
        thread.multiply_halves(sums[2 * down], left, right[0]);
        thread.multiply_halves(sums[2 * down + 1], left, right[1]);
      }
    }
  }
};

}  // namespace komet::detail
