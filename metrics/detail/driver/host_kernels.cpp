#include <komet/metrics/detail/driver/kernel_list.hpp>

namespace komet::detail {

std::vector<KernelEntry> kernel_list() {
  std::vector<KernelEntry> kernels = simd_kernels();
  kernels.push_back(portable_kernel());
  kernels.push_back(blas_kernel());
  return kernels;
}

}  // namespace komet::detail
