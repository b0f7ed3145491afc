#pragma once

// kernels/tensor/warpgroup_grid.hpp, on the threads and instructions of sm_90a.

#include <array>
#include <cstdint>

#include <komet/metrics/detail/kernels/cuda/card_launcher.hpp>

namespace komet::detail::cuda {

// An operand list cannot be made by a template.
#define KOMET_4_SUMS(at) "+r"(sums[at]), "+r"(sums[(at) + 1]), "+r"(sums[(at) + 2]), "+r"(sums[(at) + 3])
#define KOMET_16_SUMS(at) \
  KOMET_4_SUMS(at), KOMET_4_SUMS((at) + 4), KOMET_4_SUMS((at) + 8), KOMET_4_SUMS((at) + 12)
#define KOMET_64_SUMS(at) \
  KOMET_16_SUMS(at), KOMET_16_SUMS((at) + 16), KOMET_16_SUMS((at) + 32), KOMET_16_SUMS((at) + 48)

struct HopperThread : CardThread {
  using Sums = std::array<std::int32_t, 128>;

  __device__ std::uint32_t shared_address(const void* shared) const {
    return static_cast<std::uint32_t>(__cvta_generic_to_shared(shared));
  }

  template <int count>
  __device__ void give_up_registers() const {
    asm volatile("setmaxnreg.dec.sync.aligned.u32 %0;" ::"n"(count));
  }
  template <int count>
  __device__ void take_registers() const {
    asm volatile("setmaxnreg.inc.sync.aligned.u32 %0;" ::"n"(count));
  }

  __device__ void init_barrier(std::uint64_t& barrier, int arrivals) const {
    asm volatile("mbarrier.init.shared::cta.b64 [%0], %1;" ::"r"(shared_address(&barrier)), "r"(arrivals)
                 : "memory");
  }
  /// To the copy engine. The block's other threads need a barrier as well.
  __device__ void publish_barriers() const { asm volatile("fence.proxy.async.shared::cta;" ::: "memory"); }

  __device__ void arrive(std::uint64_t& barrier) const {
    asm volatile("mbarrier.arrive.shared::cta.b64 _, [%0];" ::"r"(shared_address(&barrier)) : "memory");
  }
  __device__ void arrive_expecting(std::uint64_t& barrier, int bytes) const {
    asm volatile("mbarrier.arrive.expect_tx.shared::cta.b64 _, [%0], %1;" ::"r"(shared_address(&barrier)),
                 "r"(bytes)
                 : "memory");
  }

  /// Whether the phase of this parity is complete, after a wait that the hardware bounds.
  __device__ bool try_wait(std::uint64_t& barrier, int parity) const {
    std::uint32_t done = 0;
    asm volatile(
        "{ .reg .pred done;"
        "mbarrier.try_wait.parity.shared::cta.b64 done, [%1], %2;"
        "selp.u32 %0, 1, 0, done; }"
        : "=r"(done)
        : "r"(shared_address(&barrier)), "r"(parity)
        : "memory");
    return done != 0;
  }

  __device__ std::int64_t nanoseconds() const {
    std::int64_t now = 0;
    asm volatile("mov.u64 %0, %%globaltimer;" : "=l"(now));
    return now;
  }
  __device__ void trap() const { asm volatile("trap;"); }

  template <class T>
  __device__ void copy_bulk(T* shared, const T* global, std::uint64_t& barrier) const {
    asm volatile(
        "cp.async.bulk.shared::cluster.global.mbarrier::complete_tx::bytes [%0], [%1], %2, [%3];" ::"r"(
            shared_address(shared)),
        "l"(__cvta_generic_to_global(global)), "n"(int{sizeof(T)}), "r"(shared_address(&barrier))
        : "memory");
  }

  /// The compiler does not know that products write their sums later. This keeps it from moving other uses of
  /// them across here.
  __device__ void pin(Sums& sums) const {
    KOMET_UNROLL
    for (std::int32_t& sum : sums) asm volatile("" : "+r"(sum)::"memory");
  }

  __device__ void fence_products(const Sums& /*sums*/) const {
    asm volatile("wgmma.fence.sync.aligned;" ::: "memory");
  }

  __device__ void multiply_panels(Sums& sums, std::uint64_t rows, std::uint64_t columns) const {
    asm volatile(
        "wgmma.mma_async.sync.aligned.m64n256k256.s32.b1.b1.and.popc "
        "{%0, %1, %2, %3, %4, %5, %6, %7, %8, %9, %10, %11, %12, %13, %14, %15, %16, %17, %18, %19, "
        "%20, %21, %22, %23, %24, %25, %26, %27, %28, %29, %30, %31, %32, %33, %34, %35, %36, %37, %38,"
        " %39, %40, %41, %42, %43, %44, %45, %46, %47, %48, %49, %50, %51, %52, %53, %54, %55, %56, "
        "%57, %58, %59, %60, %61, %62, %63, %64, %65, %66, %67, %68, %69, %70, %71, %72, %73, %74, %75,"
        " %76, %77, %78, %79, %80, %81, %82, %83, %84, %85, %86, %87, %88, %89, %90, %91, %92, %93, "
        "%94, %95, %96, %97, %98, %99, %100, %101, %102, %103, %104, %105, %106, %107, %108, %109, "
        "%110, %111, %112, %113, %114, %115, %116, %117, %118, %119, %120, %121, %122, %123, %124, "
        "%125, %126, %127}, "
        "%128, %129, 1;"
        : KOMET_64_SUMS(0), KOMET_64_SUMS(64)
        : "l"(rows), "l"(columns));
  }

  __device__ void commit_products() const { asm volatile("wgmma.commit_group.sync.aligned;" ::: "memory"); }

  template <int groups_left>
  __device__ void await_products() const {
    asm volatile("wgmma.wait_group.sync.aligned %0;" ::"n"(groups_left) : "memory");
  }
};

#undef KOMET_64_SUMS
#undef KOMET_16_SUMS
#undef KOMET_4_SUMS

using HopperLauncher = Launcher<HopperThread>;

}  // namespace komet::detail::cuda
