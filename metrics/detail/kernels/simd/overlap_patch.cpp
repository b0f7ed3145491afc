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
constexpr hn::CappedTag<float, 16> floats;
constexpr Index double_lanes = hn::MaxLanes(doubles);
constexpr Index float_lanes = hn::MaxLanes(floats);
constexpr Index registers = 2 * overlap_patch_rows;

/// Adds the minima of one term to the sums or, if it `starts` them, puts them there.
template <bool starts, class Tag, class Work>
HWY_INLINE void take_term(Tag tag, const Work& work, Index term, hn::Vec<Tag>* sums) {
  constexpr Index lanes = hn::MaxLanes(Tag());
  const auto left = hn::LoadU(tag, work.columns + 2 * lanes * term);
  const auto right = hn::LoadU(tag, work.columns + 2 * lanes * term + lanes);
#pragma GCC unroll 16
  for (Index own = 0; own < registers; ++own) {
    const auto minima =
        hn::Min(hn::Set(tag, work.rows[overlap_patch_rows * term + own / 2]), own % 2 == 0 ? left : right);
    // Multiplying by 1 changes no bit. It moves the addition off the ports that some CPUs need for the
    // minimum.
    sums[own] = starts ? minima : hn::MulAdd(minima, hn::Set(tag, 1), sums[own]);
  }
}

void add_doubles(const OverlapPatch<double>::Work& work) {
  hn::Vec<decltype(doubles)> sums[registers];
#pragma GCC unroll 16
  for (Index own = 0; own < registers; ++own)
    sums[own] = work.fresh ? hn::Zero(doubles) : hn::LoadU(doubles, work.sums + own * double_lanes);
#pragma GCC unroll 2
  for (Index term = 0; term < work.terms; ++term) take_term<false>(doubles, work, term, sums);

  double* place = work.sums;
  for (int join = 0; join < work.joins; ++join) {
    place -= work.branch_stride;
#pragma GCC unroll 16
    for (Index own = 0; own < registers; ++own)
      sums[own] = hn::Add(hn::LoadU(doubles, place + own * double_lanes), sums[own]);
  }
#pragma GCC unroll 16
  for (Index own = 0; own < registers; ++own) hn::StoreU(sums[own], doubles, place + own * double_lanes);
}

/// Apart, so that `runs` stays in memory and leaves the registers to the sums.
HWY_NOINLINE void add_runs(const OverlapPatch<float>::Work work, Range terms, float* runs) {
  for (Index first = terms.begin; first < terms.end; first += float_run) {
    hn::Vec<decltype(floats)> sums[registers];
    take_term<true>(floats, work, first, sums);
#pragma GCC unroll 8
    for (Index term = 1; term < float_run; ++term) take_term<false>(floats, work, first + term, sums);
#pragma GCC unroll 16
    for (Index own = 0; own < registers; ++own) {
      float* const place = runs + own * float_lanes;
      hn::Store(hn::MulAdd(sums[own], hn::Set(floats, 1), hn::Load(floats, place)), floats, place);
    }
  }
}

void add_floats(const OverlapPatch<float>::Work& work) {
  constexpr Index size = registers * float_lanes;
  constexpr hn::Rebind<float, decltype(doubles)> narrow;
  HWY_ALIGN float runs[size];
  for (Index place = 0; place < size; place += float_lanes) hn::Store(hn::Zero(floats), floats, runs + place);
  for (Index piece = 0; piece < divide_up(work.terms, float_run * float_run); ++piece) {
    add_runs(work, piece_of({0, work.terms}, float_run * float_run, piece), runs);
    const bool is_first = work.fresh && piece == 0;
#pragma GCC unroll 32
    for (Index place = 0; place < size; place += double_lanes) {
      const auto before = is_first ? hn::Zero(doubles) : hn::LoadU(doubles, work.sums + place);
      hn::StoreU(hn::Add(before, hn::PromoteTo(doubles, hn::Load(narrow, runs + place))), doubles,
                 work.sums + place);
    }
    for (Index place = 0; place < size; place += float_lanes)
      hn::Store(hn::Zero(floats), floats, runs + place);
  }
}

}  // namespace

OverlapPatches own_patches() { return {{2 * double_lanes, add_doubles}, {2 * float_lanes, add_floats}}; }

}  // namespace komet::detail::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace komet::detail {

HWY_EXPORT(own_patches);

OverlapPatches overlap_patches(std::int64_t target) {
  return HWY_DISPATCH_TABLE(own_patches)[dispatch_index(target)]();
}

}  // namespace komet::detail
#endif
