// All that surrounds the call to cuBLAS, on a GEMM written from BLAS's definition.

#include <gtest/gtest.h>

#include <komet/metrics/detail/kernels/blas/gemm_kernel.hpp>

#include "../products.hpp"
#include "half.hpp"

namespace komet::test {
namespace {

template <class NumberTypes>
struct ModelGemm {
  using Entries = NumberTypes;

  explicit ModelGemm(const detail::ExecutionSpace& /*space*/) {}

  static float number(std::uint16_t half) { return half_value(half); }
  static std::int32_t number(std::int8_t byte) { return byte; }

  void operator()(const detail::GemmCall<Entries>& call) const {
    for (const int size : {call.m, call.n, call.k, call.lda(), call.ldb(), call.ldc()})
      ASSERT_EQ(size % 16, 0);
    for (const void* matrix : {call.a, call.b}) ASSERT_EQ(reinterpret_cast<std::uintptr_t>(matrix) % 16, 0);
    for (Index j = 0; j < call.n; ++j) {
      for (Index i = 0; i < call.m; ++i) {
        typename Entries::Output sum = 0;
        for (Index l = 0; l < call.k; ++l) {
          sum += call.transposes_a ? number(call.a[l + i * call.lda()]) * number(call.b[l + j * call.ldb()])
                                   : number(call.a[i + l * call.lda()]) * number(call.b[j + l * call.ldb()]);
        }
        call.c[i + j * call.ldc()] = sum;
      }
    }
  }
};

template <class Entries>
detail::KernelEntry model_kernel(const detail::GemmShape& shape) {
  return {"model", "", Layout::aos, detail::gemm_factory<ModelGemm<Entries>, ModelGemm<Entries>>(shape), {}};
}

template <class Entries>
class GemmModel : public testing::Test {};
using CublasEntries = testing::Types<detail::HalfEntries, detail::ByteEntries>;
TYPED_TEST_SUITE(GemmModel, CublasEntries, );

TYPED_TEST(GemmModel, RaggedPanelsAndPasses) {
  for (const Layout layout : {Layout::soa, Layout::aos}) {
    ProductCheck check{{model_kernel<TypeParam>({.panel = 32, .tile = 64, .depth = 2})}, layout};
    check.expect_both(1, 1, 1);
    for (const Index lead : {all_wanted, Index{0}, Index{-31}, Index{-33}})
      check.expect_both(65, 79, 131, lead);
  }
}

TEST(GemmDepth, LongVectorsAreSplitBeforeAFloatStopsCounting) {
  const detail::KernelEntry entry =
      model_kernel<detail::HalfEntries>({.panel = 16, .tile = 16, .depth = Index{1} << 40});
  EXPECT_EQ(entry.calls(detail::ExecutionSpace(), Layout::aos)->shape().depth * calls_per_word, 1 << 24);
}

}  // namespace
}  // namespace komet::test
