#pragma once

namespace komet::detail::lattice {

#if defined(__x86_64__) && !(defined(__AVX2__) && defined(__FMA__))
template <class Kernel, class... Arguments>
[[gnu::target("avx2,fma"), gnu::flatten]] auto run_with_avx2(const Kernel& kernel, Arguments... arguments) {
  return kernel(arguments...);
}
#endif

template <class Kernel, class... Arguments>
[[gnu::noinline, gnu::flatten]] auto run_as_built(const Kernel& kernel, Arguments... arguments) {
  return kernel(arguments...);
}

/// Calls `kernel`, compiled for AVX2 and FMA where the processor has them and the build does not assume them.
template <class Kernel, class... Arguments>
auto run_natively(const Kernel& kernel, Arguments... arguments) {
#if defined(__x86_64__) && !(defined(__AVX2__) && defined(__FMA__))
  if (__builtin_cpu_supports("avx2") && __builtin_cpu_supports("fma")) {
    return run_with_avx2(kernel, arguments...);
  }
#endif
  return run_as_built(kernel, arguments...);
}

template <class T>
[[gnu::always_inline]] inline void prefetch(const T* first, int count) {
  constexpr int per_line = 64 / sizeof(T);
  for (int at = 0; at < count; at += per_line) __builtin_prefetch(first + at);
}

}  // namespace komet::detail::lattice
