#pragma once

#include <cstdint>

#include <komet/lattice/detail/kernels/launcher.hpp>
#include <komet/lattice/detail/kernels/spin.hpp>

namespace komet::detail::lattice {

struct HaloSource {
  std::int32_t site;
  std::int32_t direction;
};

/// Projects the sites that other ranks need, which halves what travels. Its "sites" are places in the halo.
template <class Real>
struct PackHalo {
  static constexpr int sum_count = 0;

  HalfSpinor<Real>* outgoing;
  const HaloSource* sources;
  const Quad<Real>* field;
  Shape shape;

  KOKKOS_FORCEINLINE_FUNCTION Sums operator()(Range places, int thread) const {
    for (Index place = places.begin + thread; place < places.end; place += team_size) pack<2>(place);
    return Sums{};
  }

  template <int direction>
  KOKKOS_FORCEINLINE_FUNCTION void pack(Index place) const {
    if (sources[place].direction == direction) {
      outgoing[place] = project<direction, Real>(Site<const Quad<Real>>(field, shape, sources[place].site));
    } else if constexpr (direction + 1 < 2 * axes) {
      pack<direction + 1>(place);
    }
  }
};

}  // namespace komet::detail::lattice
