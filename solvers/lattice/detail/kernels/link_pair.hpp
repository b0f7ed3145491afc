#pragma once

#include <komet/lattice/detail/kernels/spin.hpp>

namespace komet::detail::lattice {

/// The quads of a site's links. Along each axis, a quad holds the same entry of the link ahead and of the
/// link behind. Every link is thus stored twice, but read once by a hop, and in order.
constexpr int link_quads(int rows) { return axes * rows * colours; }

constexpr int link_word(int rows, int axis, int row, int column) {
  return (axis * rows + row) * colours + column;
}

/// The two links along one axis, of a bundle's sites. Of two stored rows, it rebuilds both third rows at
/// once.
template <class Real, int rows>
class LinkPair {
 public:
  using Half = HalfSpinor<Real, bundle_sites<Real>>;

  KOKKOS_FORCEINLINE_FUNCTION LinkPair(Site<const Quad<Real>> links, int axis) : links_(links), axis_(axis) {
    if constexpr (rows == 2) {
      third_[0] = conjugate_minor(1, 2);
      third_[1] = conjugate_minor(2, 0);
      third_[2] = conjugate_minor(0, 1);
    }
  }

  /// U h with the link ahead (side 0), or U^+ h with the link behind (side 1).
  template <int side>
  [[nodiscard]] KOKKOS_FORCEINLINE_FUNCTION Half carry(const Half& half) const {
    Half result;
    KOMET_UNROLL_FULLY
    for (int to = 0; to < colours; ++to) {
      const Bundle<Real> real = weighted_sum<2 * side>(half, to);
      const Bundle<Real> imaginary = times_i(weighted_sum<2 * side + 1>(half, to));
      result.colour[to] = side == 0 ? real + imaginary : real - imaginary;
    }
    return result;
  }

 private:
  [[nodiscard]] KOKKOS_FORCEINLINE_FUNCTION Bundle<Real> stored(int row, int column) const {
    return load_bundle(links_, link_word(rows, axis_, row, column));
  }

  /// conj(a_j b_k - a_k b_j), for the rows a and b.
  [[nodiscard]] KOKKOS_FORCEINLINE_FUNCTION Bundle<Real> conjugate_minor(int j, int k) const {
    const Bundle<Real> by_real = stored(0, j).template shuffled<0, 0, 2, 2>() * stored(1, k) -
                                 stored(0, k).template shuffled<0, 0, 2, 2>() * stored(1, j);
    const Bundle<Real> by_imaginary = stored(0, j).template shuffled<1, 1, 3, 3>() * stored(1, k) -
                                      stored(0, k).template shuffled<1, 1, 3, 3>() * stored(1, j);
    return by_real.template with_signs<1, -1, 1, -1>() - swapped(by_imaginary);
  }

  /// `half.colour[from]` times one lane of the entry that takes that colour to `to`.
  template <int lane>
  [[nodiscard]] KOKKOS_FORCEINLINE_FUNCTION Bundle<Real> weighted(const Half& half, int to, int from) const {
    const int row = lane < 2 ? to : from;
    const int column = lane < 2 ? from : to;
    // For one site, the load itself spreads the number over a register.
    if (bundle_sites<Real> == 1 && row < rows)
      return half.colour[from] * links_[link_word(rows, axis_, row, column)].lanes[lane];
    const Bundle<Real> entry = row < rows ? stored(row, column) : third_[column];
    return half.colour[from] * entry.template shuffled<lane, lane, lane, lane>();
  }

  template <int lane>
  [[nodiscard]] KOKKOS_FORCEINLINE_FUNCTION Bundle<Real> weighted_sum(const Half& half, int to) const {
    return weighted<lane>(half, to, 0) + weighted<lane>(half, to, 1) + weighted<lane>(half, to, 2);
  }

  Site<const Quad<Real>> links_;
  int axis_;
  Bundle<Real> third_[colours]{};
};

}  // namespace komet::detail::lattice
