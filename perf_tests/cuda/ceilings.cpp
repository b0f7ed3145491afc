// The instructions that each product cannot do without, and nothing else: on registers, and on the whole
// card.

#include <array>
#include <cstdint>
#include <memory>
#include <string>

#include <cublas_v2.h>

#include <komet/core/error.hpp>
#include <komet/metrics/detail/driver/cuda/cuda_kernels.hpp>

#include "benchmarks.hpp"

namespace komet::perf {
namespace {

namespace cuda = detail::cuda;
using cuda::CardThread;

/// Independent sums in each thread, to hide an instruction's latency.
constexpr int chains = 8;
constexpr int steps = 4096;

// Each loop returns a number that needs all of its sums. `comparisons` are those of a warp's instruction.

struct BitProducts {
  static constexpr Index comparisons = 16 * 8 * 256;

  template <class Thread>
  __device__ static float run(const Thread& thread) {
    const std::uint32_t bits = 0x9E37'79B9U * static_cast<std::uint32_t>(thread.rank() + 1);
    std::array<std::array<std::int32_t, 4>, chains> sums;
    KOMET_UNROLL
    for (int chain = 0; chain < chains; ++chain) sums[chain] = {chain, chain, chain, chain};
    for (int step = 0; step < steps; ++step) {
      KOMET_UNROLL
      for (int chain = 0; chain < chains; ++chain) {
        thread.multiply_bits(sums[chain], {bits, 3 * bits, 5 * bits, 7 * bits}, {9 * bits, 11 * bits});
      }
    }
    std::int32_t total = 0;
    KOMET_UNROLL
    for (int chain = 0; chain < chains; ++chain) total += sums[chain][0];
    return static_cast<float>(total);
  }
};

struct HalfProducts {
  static constexpr Index comparisons = 16 * 16 * 16;

  __device__ static float run(const CardThread& thread) {
    CardThread::RowFragment rows;
    CardThread::ColumnFragment columns;
    cuda::wmma::fill_fragment(rows, __float2half(1));
    cuda::wmma::fill_fragment(columns, __float2half(1));
    std::array<CardThread::SumFragment, chains> sums;
    KOMET_UNROLL
    for (int chain = 0; chain < chains; ++chain) {
      cuda::wmma::fill_fragment(sums[chain], static_cast<float>(chain));
    }
    for (int step = 0; step < steps; ++step) {
      KOMET_UNROLL
      for (int chain = 0; chain < chains; ++chain) thread.multiply_halves(sums[chain], rows, columns);
    }
    // One WMMA is several instructions, each with its own part of the sums.
    float total = 0;
    KOMET_UNROLL
    for (int chain = 0; chain < chains; ++chain) {
      KOMET_UNROLL
      for (int part = 0; part < CardThread::SumFragment::num_elements; ++part) total += sums[chain].x[part];
    }
    return total;
  }
};

struct Minima {
  static constexpr Index comparisons = detail::warp_size;

  /// The minimum is taken with the sum itself, so it cannot be lifted out of the loop.
  __device__ static float run(const CardThread& thread) {
    const auto limit = static_cast<float>(thread.rank());
    std::array<float, chains> sums;
    KOMET_UNROLL
    for (int chain = 0; chain < chains; ++chain) sums[chain] = static_cast<float>(chain + 1);
#pragma unroll 32
    for (int step = 0; step < steps; ++step) {
      KOMET_UNROLL
      for (int chain = 0; chain < chains; ++chain) sums[chain] += fminf(sums[chain], limit);
    }
    float total = 0;
    KOMET_UNROLL
    for (int chain = 0; chain < chains; ++chain) total += sums[chain];
    return total;
  }
};

template <class Loop>
struct LoopGrid {
  using Shared = char;
  static constexpr int threads = 256;

  int block_count;
  float* totals;

  [[nodiscard]] int blocks() const { return block_count; }

  __device__ void run(int block, const CardThread& thread, Shared& /*shared*/) const {
    totals[block * threads + thread.rank()] = Loop::run(thread);
  }
};

/// Two warpgroups on operands that never change.
struct PanelLoopGrid {
  struct alignas(1024) Shared {
    std::array<detail::Panel, 6> panels;
  };
  static constexpr int threads = 256;
  static constexpr Index comparisons = Index{128} * 256 * 1024 * steps;  ///< Of a block.

  int block_count;
  float* totals;

  [[nodiscard]] int blocks() const { return block_count; }

  template <class Thread>
  __device__ void run(int block, const Thread& thread, Shared& shared) const {
    auto* const words = reinterpret_cast<std::uint32_t*>(&shared);
    for (std::uint32_t word = thread.rank(); word < sizeof(Shared) / 4; word += threads)
      words[word] = 0x9E37'79B9U * word;
    thread.publish_barriers();
    thread.barrier();

    const std::uint32_t rows = thread.shared_address(&shared.panels[thread.rank() / 128]);
    const std::uint32_t columns = thread.shared_address(&shared.panels[2]);
    typename Thread::Sums sums{};
    thread.pin(sums);
    KOMET_KEEP_LOOP
    for (int step = 0; step < steps; ++step) {
      thread.fence_products(sums);
      KOMET_UNROLL
      for (int slice = 0; slice < 4; ++slice)
        thread.multiply_panels(sums, detail::Panel::describe(rows, slice),
                               detail::Panel::describe(columns, slice));
      thread.commit_products();
      thread.template await_products<1>();
    }
    thread.template await_products<0>();
    thread.pin(sums);
    std::int32_t total = 0;
    KOMET_UNROLL
    for (const std::int32_t sum : sums) total += sum;
    totals[block * threads + thread.rank()] = static_cast<float>(total);
  }
};

/// The first run is not timed, since it loads the code.
template <class Work>
void time_work(benchmark::State& state, const detail::ExecutionSpace& space, const Work& work) {
  work();
  space.fence();
  while (state.KeepRunning()) {
    work();
    space.fence();
  }
}

/// A comparison takes `products` of the loop's.
template <class Loop>
void register_loop(const std::string& name, Index products = 1) {
  register_benchmark("ceiling/" + name, 1, [=](benchmark::State& state) {
    using Grid = LoopGrid<Loop>;
    const detail::ExecutionSpace space;
    // So many waves that the last, which may not fill the card, hardly counts.
    const Index threads = Index{16} * space.concurrency();
    const auto totals = detail::allocate<float>("komet::perf::totals", threads);
    const Grid grid{static_cast<int>(threads / Grid::threads), totals.data()};
    time_work(state, space, [&] { cuda::CardLauncher::launch(space, grid); });
    report_rate(state, threads / detail::warp_size * steps * chains * Loop::comparisons / products);
  });
}

template <class Hopper>
void register_panel_loop(const std::string& name, Index products) {
  register_benchmark("ceiling/" + name, 1, [=](benchmark::State& state) {
    const detail::ExecutionSpace space;
    const int blocks = 8 * Hopper::multiprocessors(space);
    const auto totals =
        detail::allocate<float>("komet::perf::totals", Index{blocks} * PanelLoopGrid::threads);
    time_work(state, space, [&] { Hopper::launch(space, PanelLoopGrid{blocks, totals.data()}); });
    report_rate(state, blocks * PanelLoopGrid::comparisons / products);
  });
}

/// A template, so that only the architectures that have the instructions compile them.
template <class Loop = BitProducts, class Hopper = cuda::HopperLauncher>
void register_bit_products() {
  if constexpr (cuda::has_bit_products) {
    register_loop<Loop>("signs/mma_bits", 3);
    register_loop<Loop>("bits/mma_bits");
  }
  if constexpr (cuda::has_warpgroup_products) {
    register_panel_loop<Hopper>("signs/wgmma_bits", 3);
    register_panel_loop<Hopper>("bits/wgmma_bits", 1);
  }
}

void time_dgemm(benchmark::State& state) {
  constexpr int side = 8192;
  const auto check = [](cublasStatus_t status) {
    if (status != CUBLAS_STATUS_SUCCESS) throw Error(cublasGetStatusString(status));
  };
  const detail::ExecutionSpace space;
  const auto factor = detail::allocate<double>("komet::perf::factor", Index{side} * side);
  const auto product = detail::allocate<double>("komet::perf::product", Index{side} * side);
  Kokkos::deep_copy(space, factor, 1.0);
  cublasHandle_t handle = nullptr;
  check(cublasCreate(&handle));
  const std::shared_ptr<cublasContext> owner(handle, cublasDestroy);
  check(cublasSetStream(handle, space.cuda_stream()));
  const double one = 1;
  const double zero = 0;
  time_work(state, space, [&] {
    check(cublasDgemm(handle, CUBLAS_OP_N, CUBLAS_OP_T, side, side, side, &one, factor.data(), side,
                      factor.data(), side, &zero, product.data(), side));
  });
  report_rate(state, Index{side} * side * side);
}

}  // namespace

void register_ceilings() {
  register_bit_products();
  register_loop<HalfProducts>("signs/mma_halves");
  register_loop<Minima>("minima/add");
  register_benchmark("ceiling/doubles/dgemm", 1, time_dgemm);
}

}  // namespace komet::perf
