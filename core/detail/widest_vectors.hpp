#pragma once

namespace komet::detail {

#ifdef __x86_64__
template <class Work>
[[gnu::target("avx2"), gnu::flatten]] auto with_avx2(const Work& work) {
  return work();
}
#endif

/// Calls `work` on the host, compiled for AVX2 if this CPU has it: baseline x86-64's vectors are half as
/// wide. The arithmetic is the same either way.
template <class Work>
auto with_widest_vectors(const Work& work) {
#ifdef __x86_64__
  if (__builtin_cpu_supports("avx2")) return with_avx2(work);
#endif
  return work();
}

}  // namespace komet::detail
