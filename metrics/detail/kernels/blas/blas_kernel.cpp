#include <KokkosBlas3_gemm.hpp>

#include <komet/core/detail/kokkos_compat.hpp>
#include <komet/metrics/detail/kernels/blas/gemm_kernel.hpp>
#include <komet/metrics/detail/kernels/kernel_entry.hpp>

namespace komet::detail {
namespace {

class KokkosKernelsGemm {
 public:
  using Entries = FloatEntries;

  explicit KokkosKernelsGemm(const ExecutionSpace& space) : space_(space) {}

  void operator()(const GemmCall<Entries>& call) const {
    const StripView<const float, Layout::soa> a(call.a, call.lda(), call.transposes_a ? call.m : call.k);
    const StripView<const float, Layout::soa> b(call.b, call.ldb(), call.transposes_a ? call.n : call.k);
    const StripView<float, Layout::soa> c(call.c, call.ldc(), call.n);
    call_on(
        space_, [](const auto&... arguments) { KokkosBlas::gemm(arguments...); },
        call.transposes_a ? "T" : "N", call.transposes_a ? "N" : "T", 1.0F, a, b, 0.0F, c);
  }

 private:
  ExecutionSpace space_;
};

}  // namespace

KernelEntry blas_kernel() {
  return {
      .name = "blas",
      .description = "single-precision GEMM through Kokkos Kernels",
      .best_layout = Layout::aos,
      .calls = gemm_factory<KokkosKernelsGemm, KokkosKernelsGemm>({.panel = 1024, .tile = 2048, .depth = 64}),
      .minima = {}};
}

}  // namespace komet::detail
