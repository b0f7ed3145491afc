#pragma once

#include <komet/core/detail/widest_vectors.hpp>

namespace komet::detail::lattice {

template <class Kernel, class... Arguments>
auto run_natively(const Kernel& kernel, Arguments... arguments) {
  return with_fused_vectors(kernel, arguments...);
}

template <class T>
[[gnu::always_inline]] inline void prefetch(const T* first, int count) {
  constexpr int per_line = 64 / sizeof(T);
  for (int at = 0; at < count; at += per_line) __builtin_prefetch(first + at);
}

}  // namespace komet::detail::lattice
