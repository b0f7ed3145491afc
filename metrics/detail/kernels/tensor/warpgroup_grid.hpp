#pragma once

// The product of calls on Hopper's 1-bit `wgmma.m64n256k256`.
//
// A thread block stays on its multiprocessor and takes one 128 x 256 block of the tile after another. One
// thread of its first warpgroup, the producer, copies panels into a ring of stages. The other two warpgroups,
// the consumers, each multiply 64 of the rows with all the columns, and keep those sums in registers. Each
// stage has two barriers: `filled` completes when its copies have arrived, and `freed` when every consumer
// warp has done with it.

#include <array>
#include <cstdint>

#include <komet/core/detail/cuda/intrinsics.hpp>
#include <komet/metrics/detail/kernels/fused_kernel.hpp>
#include <komet/metrics/detail/kernels/tensor/bit_panels.hpp>
#include <komet/metrics/detail/kernels/tensor/block_grid.hpp>

namespace komet::detail {

/// The instruction only adds, so a sum of products of bits with unequal weights goes in two passes, after
/// each of which the sums are multiplied by a factor: (early terms x `early_factor` + last term) x
/// `last_factor`.
struct BitTerms {
  struct Term {
    Panels rows;
    Panels columns;
  };
  static constexpr int most = 3;

  std::array<Term, most> terms;
  int count;
  std::int32_t early_factor;
  std::int32_t last_factor;
};

/// One launch. `Output` is a `Tile` or a `CandidateList`.
template <int stages, class Output>
struct WarpgroupGrid {
  static constexpr int group_size = 4 * warp_size;
  static constexpr int consumers = 2;
  static constexpr int column_panels = 4;
  static constexpr int threads = (1 + consumers) * group_size;
  using Blocks = BlockGrid<consumers * Panel::vectors, column_panels * Panel::vectors>;

  /// Far longer than any stage takes, even under a sanitizer or on a card that is shared.
  static constexpr std::int64_t patience_nanoseconds = 30'000'000'000;

  struct Stage {
    std::array<Panel, consumers> rows;
    std::array<Panel, column_panels> columns;
  };
  /// The swizzle repeats every 1,024 bytes of the address.
  struct alignas(1024) Shared {
    std::array<Stage, stages> ring;
    std::array<std::uint64_t, stages> filled;
    std::array<std::uint64_t, stages> freed;
  };

  BitTerms product;
  int steps;  ///< In each term.
  Blocks tile;
  int multiprocessors;
  Output output;

  [[nodiscard]] constexpr int blocks() const {
    return tile.count() < multiprocessors ? tile.count() : multiprocessors;
  }

  template <class Thread>
  KOKKOS_FORCEINLINE_FUNCTION void run(int block, Thread& thread, Shared& shared) const {
    if (thread.rank() == 0) {
      for (int stage = 0; stage < stages; ++stage) {
        thread.init_barrier(shared.filled[stage], 1);
        thread.init_barrier(shared.freed[stage], consumers * group_size / warp_size);
      }
      thread.publish_barriers();
    }
    thread.barrier();

    // Each of the three warpgroups starts with 168 registers a thread.
    if (thread.rank() < group_size) {
      thread.template give_up_registers<40>();
      if (thread.rank() == 0) produce(block, thread, shared);
    } else {
      thread.template take_registers<232>();
      consume(block, thread, shared);
    }
  }

 private:
  /// A thread's 128 of the instruction's 64 x 256.
  using Sums = std::array<std::int32_t, 128>;

  /// Where a sum lies, from the thread's first.
  static constexpr Corner sum_offset(int sum) { return {sum / 2 % 2 * 8, sum / 4 * 8 + sum % 2}; }
  static constexpr Corner first_sum(int rank_in_group) {
    const int lane = rank_in_group % warp_size;
    return {rank_in_group / warp_size * 16 + lane / 4, lane % 4 * 2};
  }

  /// Producer and consumers go round the ring alike, each on its own.
  struct Turn {
    int stage = 0;
    int lap_parity = 0;

    constexpr void advance() {
      if (++stage < stages) return;
      stage = 0;
      lap_parity ^= 1;
    }
  };

  /// Ends the kernel with an error rather than wait for ever.
  template <class Thread>
  KOKKOS_FORCEINLINE_FUNCTION static void await(Thread& thread, std::uint64_t& barrier, int parity) {
    if (thread.try_wait(barrier, parity)) return;
    const std::int64_t start = thread.nanoseconds();
    while (!thread.try_wait(barrier, parity)) {
      if (thread.nanoseconds() - start > patience_nanoseconds) thread.trap();
    }
  }

  template <class Thread>
  KOKKOS_FORCEINLINE_FUNCTION void produce(int first_block, Thread& thread, Shared& shared) const {
    Turn turn;
    for (int round = 0; first_block + round * blocks() < tile.count(); ++round) {
      const Corner corner = tile.corner(first_block + round * blocks());
      if (!tile.is_wanted(corner, output)) continue;
      KOMET_KEEP_LOOP
      for (int term = 0; term < product.count; ++term)
        feed(thread, shared, product.terms[term], corner, turn);
    }
  }

  template <class Thread>
  KOKKOS_FORCEINLINE_FUNCTION void feed(Thread& thread, Shared& shared, const BitTerms::Term& term,
                                        Corner corner, Turn& turn) const {
    KOMET_KEEP_LOOP
    for (int step = 0; step < steps; ++step, turn.advance()) {
      // On the first lap this asks for the phase before a new barrier's first, which counts as complete.
      await(thread, shared.freed[turn.stage], turn.lap_parity ^ 1);
      Stage& stage = shared.ring[turn.stage];
      std::uint64_t& filled = shared.filled[turn.stage];
      thread.arrive_expecting(filled, sizeof(Stage));
      KOMET_UNROLL
      for (int panel = 0; panel < consumers; ++panel)
        thread.copy_bulk(&stage.rows[panel], term.rows.at(corner.row / Panel::vectors + panel, step), filled);
      KOMET_UNROLL
      for (int panel = 0; panel < column_panels; ++panel) {
        thread.copy_bulk(&stage.columns[panel], term.columns.at(corner.column / Panel::vectors + panel, step),
                         filled);
      }
    }
  }

  template <class Thread>
  KOKKOS_FORCEINLINE_FUNCTION void consume(int first_block, Thread& thread, Shared& shared) const {
    const int consumer = thread.rank() / group_size - 1;
    const Corner first = first_sum(thread.rank() % group_size);
    Turn turn;
    for (int round = 0; first_block + round * blocks() < tile.count(); ++round) {
      const Corner corner = tile.corner(first_block + round * blocks());
      if (!tile.is_wanted(corner, output)) continue;
      Sums sums{};
      KOMET_KEEP_LOOP
      for (int pass = product.count > 1 ? 0 : 1; pass < 2; ++pass) {
        multiply(thread, shared, consumer, pass == 0 ? (product.count - 1) * steps : steps, turn, sums);
        const std::int32_t factor = pass == 0 ? product.early_factor : product.last_factor;
        KOMET_UNROLL
        for (std::int32_t& sum : sums) sum *= factor;
      }
      put({corner.row + consumer * Panel::vectors + first.row, corner.column + first.column}, sums);
    }
  }

  /// Adds the products of so many stages. One stage's instructions run while the next one's are issued.
  template <class Thread>
  KOKKOS_FORCEINLINE_FUNCTION static void multiply(Thread& thread, Shared& shared, int consumer, int count,
                                                   Turn& turn, Sums& sums) {
    const bool speaks_for_warp = thread.rank() % warp_size == 0;
    int previous = 0;
    thread.pin(sums);
    KOMET_KEEP_LOOP
    for (int step = 0; step < count; ++step, turn.advance()) {
      await(thread, shared.filled[turn.stage], turn.lap_parity);
      thread.warp_barrier();
      const std::uint32_t rows = thread.shared_address(&shared.ring[turn.stage].rows[consumer]);
      const std::uint32_t columns = thread.shared_address(&shared.ring[turn.stage].columns);
      thread.fence_products(sums);
      KOMET_UNROLL
      for (int slice = 0; slice < 4; ++slice)
        thread.multiply_panels(sums, Panel::describe(rows, slice), Panel::describe(columns, slice));
      thread.commit_products();
      thread.template await_products<1>();
      if (step > 0 && speaks_for_warp) thread.arrive(shared.freed[previous]);
      previous = turn.stage;
    }
    thread.warp_barrier();
    thread.template await_products<0>();
    thread.pin(sums);
    if (speaks_for_warp) thread.arrive(shared.freed[previous]);
  }

  /// Registers cannot be indexed, and the screens unrolled 128 times would overflow the instruction cache. So
  /// one batch's code runs eight times, and the later sums move down to it.
  static constexpr int batch = 16;

  KOKKOS_FORCEINLINE_FUNCTION void put(Corner first, Sums& sums) const {
    constexpr int count = std::tuple_size_v<Sums>;
    KOMET_KEEP_LOOP
    for (int done = 0; done < count; done += batch) {
      put_batch(output, {first.row, first.column + sum_offset(done).column}, sums);
      KOMET_UNROLL
      for (int sum = 0; sum < count - batch; ++sum) sums[sum] = sums[sum + batch];
    }
  }

  KOKKOS_FORCEINLINE_FUNCTION void put_batch(const Tile<std::int32_t>& stored, Corner first,
                                             const Sums& sums) const {
    KOMET_UNROLL
    for (int sum = 0; sum < batch; ++sum) {
      const int row = first.row + sum_offset(sum).row;
      const int column = first.column + sum_offset(sum).column;
      if (tile.holds(row, column)) stored.update(row, column, sums[sum]);
    }
  }

  /// Screens the whole batch before it writes anything, so that each vector's terms are loaded once.
  template <class Screen>
  KOKKOS_FORCEINLINE_FUNCTION void put_batch(const CandidateList<Screen>& list, Corner first,
                                             const Sums& sums) const {
    std::uint32_t passed = 0;
    KOMET_UNROLL
    for (int sum = 0; sum < batch; ++sum) {
      const int row = first.row + sum_offset(sum).row;
      const int column = first.column + sum_offset(sum).column;
      const bool passes = list.takes(lesser(row, tile.rows - 1), lesser(column, tile.columns - 1), sums[sum]);
      passed |= (std::uint32_t{passes} & std::uint32_t{tile.holds(row, column)}) << sum;
    }
    if (passed == 0) return;

    Index place = claim_places(list.found, popcount(passed));
    KOMET_UNROLL
    for (int sum = 0; sum < batch; ++sum) {
      if ((passed >> sum & 1) == 0) continue;
      list.write(place++,
                 {first.row + sum_offset(sum).row, first.column + sum_offset(sum).column, sums[sum]});
    }
  }
};

}  // namespace komet::detail
