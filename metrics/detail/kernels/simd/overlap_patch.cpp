#include <komet/metrics/detail/kernels/simd/overlap_patch.hpp>
#include <komet/metrics/detail/kernels/simd/targets.hpp>

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "komet/metrics/detail/kernels/simd/overlap_patch.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace komet::detail::HWY_NAMESPACE {
namespace {

namespace hn = hwy::HWY_NAMESPACE;

constexpr hn::CappedTag<double, 8> doubles;
constexpr Index lanes = hn::MaxLanes(doubles);
constexpr Index registers = 2 * OverlapPatch::rows;

void add_minima(const OverlapPatch::Work& work) {
  hn::Vec<decltype(doubles)> sums[registers];
#pragma GCC unroll 16
  for (Index own = 0; own < registers; ++own)
    sums[own] = work.fresh ? hn::Zero(doubles) : hn::LoadU(doubles, work.sums + own * lanes);

  // Multiplying by 1 changes no bit. It moves the addition off the ports that some CPUs need for the minimum.
  const auto one = hn::Set(doubles, 1);
#pragma GCC unroll 2
  for (Index term = 0; term < work.terms; ++term) {
    const auto left = hn::LoadU(doubles, work.columns + 2 * lanes * term);
    const auto right = hn::LoadU(doubles, work.columns + 2 * lanes * term + lanes);
#pragma GCC unroll 8
    for (Index row = 0; row < OverlapPatch::rows; ++row) {
      const auto value = hn::Set(doubles, work.rows[OverlapPatch::rows * term + row]);
      sums[2 * row] = hn::MulAdd(hn::Min(value, left), one, sums[2 * row]);
      sums[2 * row + 1] = hn::MulAdd(hn::Min(value, right), one, sums[2 * row + 1]);
    }
  }

  double* place = work.sums;
  for (int join = 0; join < work.joins; ++join) {
    place -= work.branch_stride;
#pragma GCC unroll 16
    for (Index own = 0; own < registers; ++own)
      sums[own] = hn::Add(hn::LoadU(doubles, place + own * lanes), sums[own]);
  }
#pragma GCC unroll 16
  for (Index own = 0; own < registers; ++own) hn::StoreU(sums[own], doubles, place + own * lanes);
}

}  // namespace

OverlapPatch patch_of_doubles() { return {2 * lanes, add_minima}; }

}  // namespace komet::detail::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace komet::detail {

HWY_EXPORT(patch_of_doubles);

OverlapPatch overlap_patch(std::int64_t target) {
  return HWY_DISPATCH_TABLE(patch_of_doubles)[dispatch_index(target)]();
}

}  // namespace komet::detail
#endif
