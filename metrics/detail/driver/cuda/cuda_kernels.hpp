#pragma once

// The vendor kernels for the architecture that this build is for.

#include <type_traits>

#include <komet/core/detail/cuda/architecture.hpp>
#include <komet/metrics/detail/driver/kernel_list.hpp>
#include <komet/metrics/detail/kernels/cuda/card_launcher.hpp>
#include <komet/metrics/detail/kernels/cuda/cublas_gemm.hpp>
#include <komet/metrics/detail/kernels/cuda/hopper_launcher.hpp>
#include <komet/metrics/detail/kernels/tensor/warpgroup_kernel.hpp>

namespace komet::detail::cuda {

/// From Blackwell on, the 1-bit instruction is emulated.
inline constexpr bool has_bit_products = architecture >= 80 && architecture < 100;
inline constexpr bool has_warpgroup_products = architecture == 90;
inline constexpr bool has_byte_products = architecture >= 75;

/// Large enough to give each multiprocessor some thirty blocks, and to make packing a small part of the work.
inline constexpr Index default_tile = 8192;
inline constexpr GemmShape default_gemm_shape{.panel = 2048, .tile = default_tile, .depth = 2048};

template <class Program>
KernelEntry tensor_kernel(const std::string& name, const std::string& description,
                          Index tile = default_tile) {
  return tensor_entry<WithScreens<TensorKernel<Program, CardLauncher>>>(name, description, tile);
}

/// Its blocks are twice as large, and quicker, so its tile is larger too.
template <class Hopper = HopperLauncher, int stages = 4>
KernelEntry wgmma_kernel(Index tile = 2 * default_tile) {
  return tensor_entry<WithScreens<WarpgroupKernel<Hopper, stages>>>(
      "wgmma", "Hopper's 1-bit wgmma, with the screen fused in", tile);
}

/// Tensor Cores take bytes only with the samples of a vector together, so SoA runs on halves everywhere.
inline KernelEntry cublas_kernel(const GemmShape& shape = default_gemm_shape,
                                 cublasGemmAlgo_t algorithm = CUBLAS_GEMM_DEFAULT) {
  using AosEntries = std::conditional_t<has_byte_products, ByteEntries, HalfEntries>;
  return {"cublas",
          has_byte_products ? "cuBLAS on int8 (aos) or FP16 (soa)" : "cuBLAS on FP16",
          Layout::aos,
          gemm_factory<CublasGemm<HalfEntries>, CublasGemm<AosEntries>>(shape, algorithm),
          {}};
}

}  // namespace komet::detail::cuda
