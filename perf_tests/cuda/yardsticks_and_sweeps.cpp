// What the GPU kernels are measured against, and the settings that they might be better with.

#include <string>

#include <komet/metrics/detail/driver/cuda/cuda_kernels.hpp>
#include <komet/metrics/detail/kernels/tensor/bit_tile.hpp>
#include <komet/metrics/detail/kernels/tensor/half_tile.hpp>

#include "benchmarks.hpp"
#include "metrics/jobs.hpp"

namespace komet::perf {
namespace {

namespace cuda = detail::cuda;

/// Bytes wherever the card has Tensor Cores for them.
using Entries = std::conditional_t<cuda::has_byte_products, detail::ByteEntries, detail::HalfEntries>;

/// Varied numbers, since a card draws less power on zeros and clocks higher.
void fill(const detail::ExecutionSpace& space, const detail::DeviceArray<Entries::Input>& numbers) {
  Kokkos::parallel_for(
      "komet::perf::fill", detail::RangePolicy(space, 0, numbers.size()), KOKKOS_LAMBDA(Index at) {
        numbers(at) = Entries::encode(static_cast<int>((at * 0x9E37'79B9'7F4A'7C15 >> 40) % 3) - 1);
      });
}

/// One square `cublasGemmEx` between two sets of vectors that take `rows_per_vector` rows each, and nothing
/// else.
void register_bare_gemm(const std::string& name, int rows_per_vector) {
  register_benchmark(name, 5, [=](benchmark::State& state) {
    constexpr int side = 16'384;
    const detail::ExecutionSpace space;
    const auto inputs = detail::allocate<Entries::Input>("komet::perf::inputs", 2 * side * long_samples);
    const auto outputs = detail::allocate<Entries::Output>("komet::perf::outputs", Index{side} * side);
    fill(space, inputs);
    const cuda::CublasGemm<Entries> gemm(space);
    const auto multiply = [&] {
      gemm({true, side, side, long_samples, inputs.data(), inputs.data() + side * long_samples,
            outputs.data()});
      space.fence();
    };
    multiply();
    while (state.KeepRunning()) multiply();
    const Index per_side = side / rows_per_vector;
    report_rate(state, per_side * per_side * long_samples);
  });
}

template <int warps_down, int warps_across, int stages>
void sweep_bit_tile() {
  if constexpr (cuda::has_bit_products) {
    using Program = detail::BitTile<warps_down, warps_across, stages>;
    const std::string name = "sweep/tensor/block_" + std::to_string(Program::block_rows) + "x" +
                             std::to_string(Program::block_columns) + "_stages_" + std::to_string(stages);
    register_job(name, Job::ccc, cuda::tensor_kernel<Program>("tensor", ""), Layout::soa);
  }
}

template <class Hopper = cuda::HopperLauncher>
void sweep_wgmma() {
  if constexpr (cuda::has_warpgroup_products) {
    for (const Index tile : {8192, 32'768})
      register_job("sweep/wgmma/tile_" + std::to_string(tile), Job::ccc, cuda::wgmma_kernel<Hopper>(tile),
                   Layout::soa);
  }
}

}  // namespace

void register_yardsticks() {
  register_bare_gemm(cuda::has_byte_products ? "yardstick/cublas_int8" : "yardstick/cublas_fp16", 1);
  // CoMet's method gives each allele a row, and so takes four products a pair. This is its GEMM alone.
  register_bare_gemm("yardstick/four_products", 2);
  // On Hopper, cuBLAS has instructions that the loops of ceilings.cpp do not use.
  register_bare_gemm("ceiling/signs/cublas", 1);
}

void register_bare_kernels() {
  sweep_bit_tile<2, 4, 3>();
  sweep_bit_tile<2, 4, 6>();
  sweep_bit_tile<2, 2, 4>();
  sweep_bit_tile<1, 4, 4>();
  sweep_wgmma();

  using BestTile = std::conditional_t<cuda::has_bit_products, detail::DefaultBitTile, detail::HalfTile>;
  for (const Index tile : {4096, 16'384}) {
    register_job("sweep/tensor/tile_" + std::to_string(tile), Job::ccc,
                 cuda::tensor_kernel<BestTile>("tensor", "", tile), Layout::soa);
  }
  for (const detail::GemmShape shape :
       {detail::GemmShape{4096, 8192, 2048}, {2048, 16'384, 2048}, {4096, 16'384, 2048}, {2048, 8192, 512}}) {
    register_job("sweep/cublas/panel_" + std::to_string(shape.panel) + "_tile_" + std::to_string(shape.tile) +
                     "_samples_" + std::to_string(shape.depth * calls_per_word),
                 Job::ccc, cuda::cublas_kernel(shape), Layout::aos);
  }
  // From Ampere on, cuBLAS takes every numbered algorithm as its default.
  register_job("sweep/cublas/algorithm_default_tensor_op", Job::ccc,
               cuda::cublas_kernel(cuda::default_gemm_shape, CUBLAS_GEMM_DEFAULT_TENSOR_OP), Layout::aos);
#if CUBLAS_VER_MAJOR >= 13
  register_job("sweep/cublas/algorithm_autotune", Job::ccc,
               cuda::cublas_kernel(cuda::default_gemm_shape, CUBLAS_GEMM_AUTOTUNE), Layout::aos);
#endif
}

}  // namespace komet::perf
