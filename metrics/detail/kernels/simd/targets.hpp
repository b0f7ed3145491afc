#pragma once

// Include before any Highway header. The micro-kernels size their tables for vectors of 16 to 64 bytes, so
// the scalable targets are left out, as are those that would add nothing to their neighbours.
// On Arm that leaves the NEON that every processor has, which Highway calls NEON_WITHOUT_AES.
#define HWY_DISABLED_TARGETS                                                                        \
  (HWY_AVX3_SPR | HWY_AVX3_ZEN4 | HWY_AVX3_DL | HWY_SSSE3 | HWY_SVE2_128 | HWY_SVE_256 | HWY_SVE2 | \
   HWY_SVE | HWY_NEON_BF16 | HWY_NEON | HWY_RVV)

#include <cstddef>
#include <cstdint>

#include <hwy/targets.h>

namespace komet::detail {

/// Where a Highway dispatch table keeps the function for `target`.
inline std::size_t dispatch_index(std::int64_t target) {
  // A build for one target, as on Arm or with -march=native, has tables of one entry.
  if constexpr ((HWY_TARGETS & (HWY_TARGETS - 1)) == 0) return 0;
  hwy::ChosenTarget chosen;
  chosen.Update(target);
  return chosen.GetIndex();
}

}  // namespace komet::detail
