#pragma once

// Spin projection in the DeGrand-Rossi basis, where each gamma matrix is ((0, B), (B^+, 0)). So
// (1 + s gamma) psi is (h, s B^+ h) with h = upper + s B lower, and only the half spinor h meets a link.

#include <komet/lattice/detail/domain.hpp>
#include <komet/lattice/detail/kernels/quads.hpp>

namespace komet::detail::lattice {

template <class Real, int sites = 1>
struct HalfSpinor {
  Quad<Real, sites> colour[colours];
};

/// `sign` B x. For the spins (a, b), B gives (ib, ia), (-b, a), (ia, -ib) and (a, b) along X, Y, Z and T.
template <int axis, int sign, class Quads>
KOKKOS_FORCEINLINE_FUNCTION Quads times_block(const Quads& x) {
  if constexpr (axis == 0) {
    return x.template shuffled<3, 2, 1, 0>().template with_signs<-sign, sign, -sign, sign>();
  } else if constexpr (axis == 1) {
    return x.template shuffled<2, 3, 0, 1>().template with_signs<-sign, -sign, sign, sign>();
  } else if constexpr (axis == 2) {
    return swapped(x).template with_signs<-sign, sign, sign, -sign>();
  } else {
    return x.template with_signs<sign, sign, sign, sign>();
  }
}

/// B^+ x
template <int axis, class Quads>
KOKKOS_FORCEINLINE_FUNCTION Quads times_adjoint_block(const Quads& x) {
  constexpr int sign = axis == time_axis ? 1 : -1;
  return times_block<axis, sign>(x);
}

/// What a site takes from its neighbour in `direction`: 1 - gamma from ahead, 1 + gamma from behind.
template <int direction, class Real, class... Sites>
KOKKOS_FORCEINLINE_FUNCTION HalfSpinor<Real, sizeof...(Sites)> project(Sites... neighbours) {
  constexpr int sign = direction % 2 == 0 ? -1 : 1;
  HalfSpinor<Real, sizeof...(Sites)> half;
  KOMET_UNROLL_FULLY
  for (int colour = 0; colour < colours; ++colour) {
    half.colour[colour] = joined(neighbours[2 * colour]...) +
                          times_block<direction / 2, sign>(joined(neighbours[2 * colour + 1]...));
  }
  return half;
}

}  // namespace komet::detail::lattice
