#pragma once

#include <Kokkos_Macros.hpp>

namespace komet::detail::lattice {

/// Two complex numbers in four of a thread's registers, where shuffles and signs cost nothing.
template <class Real, int sites = 1>
struct alignas(4 * sizeof(Real)) Quad {
  static_assert(sites == 1);

  Real lanes[4];

  template <int a, int b, int c, int d>
  [[nodiscard]] KOKKOS_FORCEINLINE_FUNCTION Quad shuffled() const {
    return Quad{{lanes[a], lanes[b], lanes[c], lanes[d]}};
  }

  template <int a, int b, int c, int d>
  [[nodiscard]] KOKKOS_FORCEINLINE_FUNCTION Quad with_signs() const {
    return *this * Quad{{a, b, c, d}};
  }

  KOKKOS_FORCEINLINE_FUNCTION Quad operator+(const Quad& y) const {
    return Quad{{lanes[0] + y.lanes[0], lanes[1] + y.lanes[1], lanes[2] + y.lanes[2], lanes[3] + y.lanes[3]}};
  }
  KOKKOS_FORCEINLINE_FUNCTION Quad operator-(const Quad& y) const {
    return Quad{{lanes[0] - y.lanes[0], lanes[1] - y.lanes[1], lanes[2] - y.lanes[2], lanes[3] - y.lanes[3]}};
  }
  KOKKOS_FORCEINLINE_FUNCTION Quad operator*(const Quad& y) const {
    return Quad{{lanes[0] * y.lanes[0], lanes[1] * y.lanes[1], lanes[2] * y.lanes[2], lanes[3] * y.lanes[3]}};
  }
  KOKKOS_FORCEINLINE_FUNCTION Quad operator*(Real y) const { return *this * Quad{{y, y, y, y}}; }
};

/// A thread has one site.
template <class Real>
inline constexpr int bundle_sites = 1;

/// A card has one instruction set.
template <class Kernel, class... Arguments>
KOKKOS_FORCEINLINE_FUNCTION auto run_natively(const Kernel& kernel, Arguments... arguments) {
  return kernel(arguments...);
}

/// A card hides latency with other threads.
KOKKOS_FORCEINLINE_FUNCTION void prefetch(const void* /*first*/, int /*count*/) {}

}  // namespace komet::detail::lattice
