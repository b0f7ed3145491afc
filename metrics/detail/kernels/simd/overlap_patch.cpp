#include <algorithm>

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

/// Each run has a place of its own, since adding to one in memory takes a third longer.
void add_floats(const OverlapPatch<float>::Work& work) {
  HWY_ALIGN float runs[float_runs][registers * float_lanes];
  for (Index first = 0; first < work.terms; first += float_runs * float_run) {
#pragma GCC unroll 1
    for (Index run = 0; run < float_runs; ++run) {
      const Index start = first + run * float_run;
      if (start >= work.terms) {
        std::ranges::fill(runs[run], 0.0F);
        continue;
      }
      hn::Vec<decltype(floats)> sums[registers];
      take_term<true>(floats, work, start, sums);
#pragma GCC unroll 16
      for (Index term = 1; term < float_run; ++term) take_term<false>(floats, work, start + term, sums);
#pragma GCC unroll 16
      for (Index own = 0; own < registers; ++own) hn::Store(sums[own], floats, runs[run] + own * float_lanes);
    }

    for (Index place = 0; place < registers * float_lanes; place += float_lanes) {
      const auto two = [&](Index run) HWY_ATTR {
        return hn::MulAdd(hn::Load(floats, runs[run] + place), hn::Set(floats, 1),
                          hn::Load(floats, runs[run + 1] + place));
      };
      static_assert(float_runs == 8);
      const auto all = hn::Add(hn::Add(two(0), two(2)), hn::Add(two(4), two(6)));
      const auto add_to = [&](double* sums, hn::Vec<decltype(doubles)> more) HWY_ATTR {
        hn::StoreU(work.fresh && first == 0 ? more : hn::Add(hn::LoadU(doubles, sums), more), doubles, sums);
      };
      add_to(work.sums + place, hn::PromoteLowerTo(doubles, all));
#if HWY_TARGET != HWY_SCALAR
      add_to(work.sums + place + double_lanes, hn::PromoteUpperTo(doubles, all));
#endif
    }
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
