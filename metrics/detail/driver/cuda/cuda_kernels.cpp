#include <komet/metrics/detail/driver/cuda/cuda_kernels.hpp>
#include <komet/metrics/detail/kernels/tensor/bit_tile.hpp>
#include <komet/metrics/detail/kernels/tensor/half_tile.hpp>

namespace komet::detail {
namespace {

/// Lets a kernel of calls run PS too. The speeds that follow are estimates from the instructions' ceilings.
KernelEntry with_level_screen(KernelEntry kernel, double bits_per_minimum) {
  kernel.minima = portable_kernel().minima;
  kernel.bits_per_minimum = bits_per_minimum;
  return kernel;
}

/// A template, so that only what the architecture has is compiled.
template <class Bits = DefaultBitTile, class Hopper = cuda::HopperLauncher>
std::vector<KernelEntry> list_kernels() {
  const char* const halves = "FP16 Tensor Cores, with the screen fused in";
  std::vector<KernelEntry> kernels;
  if constexpr (cuda::has_bit_products) {
    kernels.push_back(with_level_screen(
        cuda::tensor_kernel<Bits>("tensor", "1-bit Tensor Cores, with the screen fused in"), 100));
    // It is to come first once it has passed and won on a card.
    if constexpr (cuda::has_warpgroup_products)
      kernels.push_back(with_level_screen(cuda::wgmma_kernel<Hopper>(), 300));
    // Slower than bits, but it lets a later card prove the code that Volta runs.
    kernels.push_back(cuda::tensor_kernel<HalfTile>("tensor-fp16", halves));
  } else {
    kernels.push_back(cuda::tensor_kernel<HalfTile>("tensor", halves));
  }
  if (cuda::has_byte_products) {
    const bool is_default = !cuda::has_bit_products;
    kernels.insert(is_default ? kernels.begin() : kernels.end(),
                   with_level_screen(cuda::cublas_kernel(), 40));
  } else {
    kernels.push_back(cuda::cublas_kernel());
  }
  kernels.push_back(portable_kernel());
  return kernels;
}

}  // namespace

std::vector<KernelEntry> kernel_list() { return list_kernels(); }

}  // namespace komet::detail
