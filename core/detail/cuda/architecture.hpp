#pragma once

namespace komet::detail::cuda {

/// The compute capability that this build is for, times 10: 70 is Volta, 80 Ampere and 90 Hopper.
/// Kokkos builds for one architecture, so nvcc's list has one entry.
inline constexpr int architecture = __CUDA_ARCH_LIST__ / 10;

}  // namespace komet::detail::cuda
