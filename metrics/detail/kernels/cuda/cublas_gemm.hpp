#pragma once

#include <string>
#include <type_traits>

#include <cublas_v2.h>

#include <komet/core/detail/cuda/handles.hpp>
#include <komet/metrics/detail/kernels/blas/gemm_kernel.hpp>

namespace komet::detail::cuda {

inline void check(cublasStatus_t status, const char* doing) {
  if (status == CUBLAS_STATUS_SUCCESS) return;
  throw Error(std::string("cuBLAS failed while ") + doing + ": " + cublasGetStatusString(status) +
              "; try another --kernel");
}

/// `cublasGemmEx` on bytes into 32-bit integers, or on halves into floats.
template <class NumberTypes>
class CublasGemm {
 public:
  using Entries = NumberTypes;

  explicit CublasGemm(const ExecutionSpace& space, cublasGemmAlgo_t algorithm = CUBLAS_GEMM_DEFAULT)
      : algorithm_(algorithm) {
    cublasHandle_t handle = nullptr;
    check(cublasCreate(&handle), "starting");
    handle_.reset(handle);
    check(cublasSetStream(handle, space.cuda_stream()), "starting");
  }

  void operator()(const GemmCall<Entries>& call) const {
    constexpr bool bytes = std::is_same_v<Entries, ByteEntries>;
    static_assert(bytes || std::is_same_v<Entries, HalfEntries>);
    constexpr cudaDataType input = bytes ? CUDA_R_8I : CUDA_R_16F;
    const typename Entries::Output one = 1;
    const typename Entries::Output zero = 0;
    check(cublasGemmEx(handle_.get(), call.transposes_a ? CUBLAS_OP_T : CUBLAS_OP_N,
                       call.transposes_a ? CUBLAS_OP_N : CUBLAS_OP_T, call.m, call.n, call.k, &one, call.a,
                       input, call.lda(), call.b, input, call.ldb(), &zero, call.c,
                       bytes ? CUDA_R_32I : CUDA_R_32F, call.ldc(),
                       bytes ? CUBLAS_COMPUTE_32I : CUBLAS_COMPUTE_32F, algorithm_),
          "multiplying");
  }

 private:
  Owned<cublasHandle_t, cublasDestroy> handle_;
  cublasGemmAlgo_t algorithm_;
};

}  // namespace komet::detail::cuda
