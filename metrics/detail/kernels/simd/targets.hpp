#pragma once

// Include before any Highway header. The micro-kernels size their tables for vectors of 16 to 64 bytes, so
// the scalable targets are left out, as are those that would add nothing to their neighbours.
#define HWY_DISABLED_TARGETS                                                                        \
  (HWY_AVX3_SPR | HWY_AVX3_ZEN4 | HWY_AVX3_DL | HWY_SSSE3 | HWY_SVE2_128 | HWY_SVE_256 | HWY_SVE2 | \
   HWY_SVE | HWY_RVV)

#include <cstddef>
#include <cstdint>

#include <hwy/targets.h>

namespace komet::detail {

/// Where a Highway dispatch table keeps the function for `target`.
inline std::size_t dispatch_index(std::int64_t target) {
  hwy::ChosenTarget chosen;
  chosen.Update(target);
  return chosen.GetIndex();
}

}  // namespace komet::detail
