#pragma once

// The product of calls on 1-bit Tensor Cores: `mma.m16n8k256` with `and.popc`, from Ampere on.
//
// With P and N a vector's masks of 1 and -1, a dot product is 2 (P.P' + N.N') - (P|N).(P'|N'): three products
// of bits, the fewest that can give it, from the two bits a call that cross the memory. Planes
// without a -1 need only the last.

#include <array>
#include <cstdint>

#include <komet/metrics/detail/kernels/tensor/tensor_kernel.hpp>

namespace komet::detail {

/// 64 samples of one vector: one thread's share of a step, in one 16-byte load.
struct alignas(16) BitChunk {
  std::array<std::uint32_t, 2> positive;
  std::array<std::uint32_t, 2> negative;

  /// The three masks whose products are wanted.
  [[nodiscard]] constexpr std::uint32_t mask(int kind, int half) const {
    return kind == 0 ? positive[half] : kind == 1 ? negative[half] : positive[half] | negative[half];
  }
};

/// A lane's part in one instruction. It brings the same chunk of column `lane_vector`, and of rows
/// `lane_vector` and `lane_vector + 8`. Which samples those are does not matter, as long as rows and columns
/// agree.
constexpr int lane_vector(int lane) { return lane / 4; }
constexpr int lane_chunk(int lane) { return lane % 4; }

constexpr std::array<std::uint32_t, 4> row_fragment(const BitChunk& upper, const BitChunk& lower, int kind) {
  return {upper.mask(kind, 0), lower.mask(kind, 0), upper.mask(kind, 1), lower.mask(kind, 1)};
}

constexpr std::array<std::uint32_t, 2> column_fragment(const BitChunk& column, int kind) {
  return {column.mask(kind, 0), column.mask(kind, 1)};
}

/// Where each of a lane's four sums lies in the instruction's 16 x 8.
constexpr Corner sum_position(int lane, int sum) { return {lane / 4 + sum / 2 * 8, lane % 4 * 2 + sum % 2}; }

/// A block of warps, each with 64 x 32 pairs, fed through `stages` buffers of asynchronous copies.
template <int warps_down, int warps_across, int stages>
struct BitTile {
  using Element = BitChunk;
  static constexpr int elements_per_step = 4;
  static constexpr int words_per_step = 8;
  static constexpr int threads = warps_down * warps_across * warp_size;
  static constexpr int block_rows = 64 * warps_down;
  static constexpr int block_columns = 32 * warps_across;

  /// Eight lanes read two whole vectors, which is every bank once.
  template <int vectors>
  using Staged = std::array<std::array<BitChunk, elements_per_step>, vectors>;
  struct Stage {
    Staged<block_rows> rows;
    Staged<block_columns> columns;
  };
  using Shared = std::array<Stage, stages>;

  static constexpr BitChunk pack(const CallProduct::Operand& operand, Index vector, Index chunk) {
    BitChunk packed{};
    for (int half = 0; half < 2; ++half) {
      if (2 * chunk + half >= operand.vectors.columns) break;
      const Trits trits = read_plane(operand.vectors(vector, 2 * chunk + half), operand.plane);
      packed.positive[half] = fold_bits(trits.nonzero ^ trits.negative);
      packed.negative[half] = fold_bits(trits.negative);
    }
    return packed;
  }

  template <class Thread, class Grid>
  KOKKOS_FORCEINLINE_FUNCTION static void run(Thread& thread, Shared& shared, const Grid& grid,
                                              Corner block) {
    const int lane = thread.rank() % warp_size;
    const Corner warp{thread.rank() / warp_size / warps_across * 64,
                      thread.rank() / warp_size % warps_across * 32};

    const Feed<block_rows> rows(grid.rows, block.row, thread.rank());
    const Feed<block_columns> columns(grid.columns, block.column, thread.rank());
    // Commits a group of copies even when there is nothing left to copy, so that waits can count groups.
    const auto fetch = [&](int step) {
      if (step < grid.steps) {
        rows.copy(thread, step, shared[step % stages].rows);
        columns.copy(thread, step, shared[step % stages].columns);
      }
      thread.commit_copies();
    };

    Sums alike{};
    Sums both{};
    for (int step = 0; step < stages - 1; ++step) fetch(step);
    for (int step = 0; step < grid.steps; ++step) {
      // Past this barrier the step's data has arrived from all threads, and all have left the previous
      // buffer.
      thread.template await_copies<stages - 2>();
      thread.barrier();
      fetch(step + stages - 1);
      multiply(thread, shared[step % stages], warp, lane, grid.has_signs, alike, both);
    }

    KOMET_UNROLL
    for (int patch = 0; patch < 16; ++patch) {
      KOMET_UNROLL
      for (int sum = 0; sum < 4; ++sum) {
        const Corner at = sum_position(lane, sum);
        grid.put(block.row + warp.row + patch / 4 * 16 + at.row,
                 block.column + warp.column + patch % 4 * 8 + at.column,
                 2 * alike[patch][sum] + (grid.has_signs ? -1 : 1) * both[patch][sum]);
      }
    }
  }

 private:
  /// A warp's 4 x 4 instructions, row after row.
  using Sums = std::array<std::array<std::int32_t, 4>, 16>;

  /// One thread's part in bringing in a block's rows, or its columns, step after step.
  template <int vectors>
  class Feed {
   public:
    KOKKOS_FORCEINLINE_FUNCTION Feed(const PackedVectors<BitChunk>& packed, int first, int rank)
        : vector_(rank / elements_per_step),
          chunk_(rank % elements_per_step),
          step_stride_(elements_per_step * packed.element_stride) {
      KOMET_UNROLL
      for (int pass = 0; pass < passes; ++pass)
        sources_[pass] = packed.at(first + pass * at_once + vector_, chunk_);
    }

    template <class Thread>
    KOKKOS_FORCEINLINE_FUNCTION void copy(Thread& thread, int step, Staged<vectors>& staged) const {
      KOMET_UNROLL
      for (int pass = 0; pass < passes; ++pass) {
        thread.copy_async(&staged[pass * at_once + vector_][chunk_], sources_[pass] + step * step_stride_);
      }
    }

   private:
    static constexpr int at_once = threads / elements_per_step;
    static constexpr int passes = vectors / at_once;
    static_assert(vectors % at_once == 0);

    int vector_;
    int chunk_;
    Index step_stride_;
    std::array<const BitChunk*, passes> sources_;
  };

  template <class Thread>
  KOKKOS_FORCEINLINE_FUNCTION static void multiply(Thread& thread, const Stage& stage, Corner warp, int lane,
                                                   bool has_signs, Sums& alike, Sums& both) {
    std::array<BitChunk, 4> columns;
    KOMET_UNROLL
    for (int across = 0; across < 4; ++across) {
      columns[across] = stage.columns[warp.column + 8 * across + lane_vector(lane)][lane_chunk(lane)];
    }
    KOMET_UNROLL
    for (int down = 0; down < 4; ++down) {
      const BitChunk upper = stage.rows[warp.row + 16 * down + lane_vector(lane)][lane_chunk(lane)];
      const BitChunk lower = stage.rows[warp.row + 16 * down + 8 + lane_vector(lane)][lane_chunk(lane)];
      KOMET_UNROLL
      for (int kind = 0; kind < 3; ++kind) {
        if (kind < 2 && !has_signs) continue;
        KOMET_UNROLL
        for (int across = 0; across < 4; ++across) {
          thread.multiply_bits((kind < 2 ? alike : both)[4 * down + across], row_fragment(upper, lower, kind),
                               column_fragment(columns[across], kind));
        }
      }
    }
  }
};

using DefaultBitTile = BitTile<2, 4, 4>;

}  // namespace komet::detail
