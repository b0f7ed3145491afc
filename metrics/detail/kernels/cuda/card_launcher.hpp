#pragma once

// The tile programs of kernels/tensor/, on a GPU's own threads and instructions.

#include <array>
#include <cstdint>

#include <cuda_pipeline_primitives.h>
#include <mma.h>

#include <komet/core/detail/cuda/handles.hpp>
#include <komet/metrics/detail/kernels/tensor/tensor_kernel.hpp>

namespace komet::detail::cuda {

namespace wmma = nvcuda::wmma;

struct CardThread {
  using RowFragment = wmma::fragment<wmma::matrix_a, 16, 16, 16, __half, wmma::row_major>;
  using ColumnFragment = wmma::fragment<wmma::matrix_b, 16, 16, 16, __half, wmma::col_major>;
  using SumFragment = wmma::fragment<wmma::accumulator, 16, 16, 16, float>;

  __device__ int rank() const { return static_cast<int>(threadIdx.x); }
  __device__ void barrier() const { __syncthreads(); }
  __device__ void warp_barrier() const { __syncwarp(); }

  template <class T>
  __device__ void copy_async(T* shared, const T* global) const {
    __pipeline_memcpy_async(shared, global, sizeof(T));
  }
  __device__ void commit_copies() const { __pipeline_commit(); }
  template <int groups_left>
  __device__ void await_copies() const {
    __pipeline_wait_prior(groups_left);
  }

  /// A template, so that it is compiled only for the architectures that have the instruction.
  template <class Sum>
  __device__ void multiply_bits(std::array<Sum, 4>& sums, const std::array<std::uint32_t, 4>& rows,
                                const std::array<std::uint32_t, 2>& columns) const {
    asm volatile(
        "mma.sync.aligned.m16n8k256.row.col.s32.b1.b1.s32.and.popc "
        "{%0, %1, %2, %3}, {%4, %5, %6, %7}, {%8, %9}, {%0, %1, %2, %3};"
        : "+r"(sums[0]), "+r"(sums[1]), "+r"(sums[2]), "+r"(sums[3])
        : "r"(rows[0]), "r"(rows[1]), "r"(rows[2]), "r"(rows[3]), "r"(columns[0]), "r"(columns[1]));
  }

  __device__ void clear(SumFragment& sums) const { wmma::fill_fragment(sums, 0.0F); }
  template <class Fragment>
  __device__ void load(Fragment& fragment, const void* halves, int stride) const {
    wmma::load_matrix_sync(fragment, static_cast<const __half*>(halves), stride);
  }
  __device__ void multiply_halves(SumFragment& sums, const RowFragment& rows,
                                  const ColumnFragment& columns) const {
    wmma::mma_sync(sums, rows, columns, sums);
  }
  __device__ void store(float* memory, const SumFragment& sums, int stride) const {
    wmma::store_matrix_sync(memory, sums, stride, wmma::mem_row_major);
  }
};

/// Dynamic shared memory is promised no more than this.
inline constexpr std::uint32_t shared_alignment = 16;

template <class Thread, class Grid>
__global__ void __launch_bounds__(Grid::threads, 1) run_grid(const Grid grid) {
  using Shared = typename Grid::Shared;
  extern __shared__ __align__(shared_alignment) unsigned char shared_bytes[];
  const auto address = static_cast<std::uint32_t>(__cvta_generic_to_shared(shared_bytes));
  const std::uint32_t skipped = alignof(Shared) > shared_alignment ? (0 - address) % alignof(Shared) : 0;
  Thread thread;
  grid.run(static_cast<int>(blockIdx.x), thread, *reinterpret_cast<Shared*>(shared_bytes + skipped));
}

template <class Thread>
struct Launcher {
  static int multiprocessors(const ExecutionSpace& space) {
    int count = 0;
    check(cudaDeviceGetAttribute(&count, cudaDevAttrMultiProcessorCount, space.cuda_device()),
          "counting its multiprocessors");
    return count;
  }

  template <class Grid>
  static void launch(const ExecutionSpace& space, const Grid& grid) {
    constexpr int shared_bytes = sizeof(typename Grid::Shared) + alignof(typename Grid::Shared);
    check(cudaFuncSetAttribute(run_grid<Thread, Grid>, cudaFuncAttributeMaxDynamicSharedMemorySize,
                               shared_bytes),
          "reserving shared memory");
    // clang-format off
    run_grid<Thread, Grid><<<grid.blocks(), Grid::threads, shared_bytes, space.cuda_stream()>>>(grid);
    // clang-format on
    check(cudaGetLastError(), "starting the Tensor Core kernel");
  }
};

using CardLauncher = Launcher<CardThread>;

}  // namespace komet::detail::cuda
