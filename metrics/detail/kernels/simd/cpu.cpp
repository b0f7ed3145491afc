// What the CPU at hand offers the micro-kernels.

#include <algorithm>
#include <cctype>

#include <unistd.h>

#include <komet/core/error.hpp>
#include <komet/metrics/detail/kernels/simd/micro_kernel.hpp>
#include <komet/metrics/detail/kernels/simd/targets.hpp>

namespace komet::detail {

Caches cache_sizes() {
  constexpr Index kibibyte = 1024;
  Caches told{};
#ifdef _SC_LEVEL1_DCACHE_SIZE
  told = {sysconf(_SC_LEVEL1_DCACHE_SIZE), sysconf(_SC_LEVEL2_CACHE_SIZE)};
#endif
  return {told.level_1 > 0 ? std::clamp(told.level_1, 16 * kibibyte, 64 * kibibyte) : 32 * kibibyte,
          told.level_2 > 0 ? std::clamp(told.level_2, 256 * kibibyte, 1024 * kibibyte) : 512 * kibibyte};
}

std::vector<InstructionSet> instruction_sets() {
  std::vector<InstructionSet> sets;
  for (const std::int64_t target : hwy::SupportedAndGeneratedTargets()) {
    std::string name = target == HWY_AVX3 ? "avx512" : hwy::TargetName(target);
    if (target == HWY_NEON_WITHOUT_AES) name = "neon";
    for (char& letter : name) letter = static_cast<char>(std::tolower(letter));
    sets.push_back({target, name});
  }
  if (sets.empty()) {
    throw Error(
        "Highway finds none of the instruction sets that Komet was built for; build both for this processor");
  }
  return sets;
}

}  // namespace komet::detail
