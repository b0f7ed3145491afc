// Kokkos cannot copy a matrix with gaps between memory spaces.

#include <komet/core/detail/cuda/handles.hpp>
#include <komet/eigen/detail/device_state.hpp>

namespace komet::detail::eigen {

void Device::copy_bytes(const Dense<std::byte>& from, const Dense<std::byte>& to) const {
  cuda::check(cudaMemcpy2DAsync(to.data, to.stride, from.data, from.stride, to.rows, to.columns,
                                cudaMemcpyDefault, state_->space.cuda_stream()),
              "copying a matrix");
}

void Device::clear_bytes(const Dense<std::byte>& target) const {
  cuda::check(cudaMemset2DAsync(target.data, target.stride, 0, target.rows, target.columns,
                                state_->space.cuda_stream()),
              "clearing a matrix");
}

}  // namespace komet::detail::eigen
