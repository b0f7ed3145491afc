#pragma once

// What portable code needs spelled differently in device code. Safe to include on any backend.

#include <bit>
#include <cstdint>

#include <Kokkos_Macros.hpp>

/// Before a loop that indexes an array which must stay in a device's registers.
#ifdef __CUDA_ARCH__
#define KOMET_UNROLL _Pragma("unroll")
#else
#define KOMET_UNROLL
#endif

/// Before a loop that a device must not unroll.
#ifdef __CUDA_ARCH__
#define KOMET_KEEP_LOOP _Pragma("unroll 1")
#else
#define KOMET_KEEP_LOOP
#endif

/// Before a loop of up to 8 turns inside one that a CPU is to vectorize.
#ifdef __CUDACC__
#define KOMET_UNROLL_FULLY KOMET_UNROLL
#else
#define KOMET_UNROLL_FULLY _Pragma("GCC unroll 8")
#endif

/// Before a loop that a CPU is to vectorize, and a device to unroll.
#ifdef __CUDACC__
#define KOMET_VECTORIZE KOMET_UNROLL
#else
#define KOMET_VECTORIZE _Pragma("omp simd")
#endif

namespace komet::detail {

KOKKOS_FORCEINLINE_FUNCTION int popcount(std::uint32_t bits) {
#ifdef __CUDA_ARCH__
  return __popc(bits);
#else
  return std::popcount(bits);
#endif
}

}  // namespace komet::detail
