#pragma once

// The Wilson hopping term, for every backend, layout, precision and form of link:
//   H psi(x) = sum over mu of (1 - gamma_mu) U_mu(x) psi(x + mu) + (1 + gamma_mu) U_mu(x - mu)^+ psi(x - mu)

#include <komet/lattice/detail/kernels/launcher.hpp>
#include <komet/lattice/detail/kernels/link_pair.hpp>
#include <komet/lattice/detail/stencil.hpp>

namespace komet::detail::lattice {

template <class Real>
struct HopOperands {
  Quad<Real>* out;
  const Quad<Real>* in;
  const Quad<Real>* centre;  ///< Unless it is null, out = centre + scale H in.
  const Quad<Real>* shadow;  ///< Unless it is null, the sums are the parts of `Products`, in order.
  const Quad<Real>* links;
  const Neighbour* neighbours;
  const HalfSpinor<Real>* halo;
  Index stride;
  Real scale;
  Real time_sign;  ///< Kept out of the links, as it would spoil the rebuilding of a row.
};

template <class Real, Layout layout, int rows>
class Hop {
 public:
  static constexpr int sum_count = most_sums;

  explicit Hop(const HopOperands<Real>& operands) : with_(operands) {}

  KOKKOS_FORCEINLINE_FUNCTION Sums operator()(Range sites, int thread) const {
    Measures measures;
    for (int turn = 0; turn < team_sites / team_size; ++turn) {
      const Index site = sites.begin + Index{turn} * team_size + thread;
      if (site >= sites.end) break;
      Quad<Real> sum[spinor_quads];
      add_axis<0>(site, sum);
      add_axis<1>(site, sum);
      add_axis<2>(site, sum);
      add_axis<3>(site, sum);
      store(site, sum, measures);
    }
    return Sums{{measures.shadow_out.real(), measures.shadow_out.imaginary(), measures.shadow_centre.real(),
                 measures.shadow_centre.imaginary(), measures.out_centre.real(),
                 measures.out_centre.imaginary(), measures.out_out.real()}};
  }

 private:
  struct Measures {
    InnerProduct<Real> shadow_out, shadow_centre, out_centre, out_out;
  };

  [[nodiscard]] KOKKOS_FORCEINLINE_FUNCTION Shape shape(int words) const {
    return Shape{layout, words, with_.stride};
  }

  template <int direction>
  [[nodiscard]] KOKKOS_FORCEINLINE_FUNCTION HalfSpinor<Real> fetch(Index site) const {
    const Neighbour from = with_.neighbours[shape(directions)(site, direction)];
    HalfSpinor<Real> half;
    if (axis_of(direction) > 0 && from.in_halo) {
      KOMET_UNROLL_FULLY
      for (int colour = 0; colour < colours; ++colour)
        half.colour[colour] = with_.halo[from.number].colour[colour];
    } else {
      half = project<direction>(with_.in, shape(spinor_quads), from.number);
    }
    if (axis_of(direction) == time_axis && from.across_time) {
      KOMET_UNROLL_FULLY
      for (Quad<Real>& quad : half.colour) quad = quad * with_.time_sign;
    }
    return half;
  }

  /// Asks for what a later site will be the first to use: a part with each axis, so that requests do not
  /// queue.
  template <int axis>
  KOKKOS_FORCEINLINE_FUNCTION void look_ahead(Index site) const {
    const Index later = clamp_to(site + 3, with_.stride - 1);
    prefetch(with_.links + shape(link_quads(rows))(later, link_word(rows, axis, 0, 0)), rows * colours);
    if constexpr (axis == time_axis) {
      const Neighbour next = with_.neighbours[shape(directions)(later, 2 * time_axis)];
      if (!next.in_halo) prefetch(with_.in + shape(spinor_quads)(next.number, 0), spinor_quads);
    } else {
      const Quad<Real>* const field = axis == 0 ? with_.out : (axis == 1 ? with_.centre : with_.shadow);
      if (field != nullptr) prefetch(field + shape(spinor_quads)(later, 0), spinor_quads);
    }
  }

  template <int axis>
  KOKKOS_FORCEINLINE_FUNCTION void add_axis(Index site, Quad<Real> (&sum)[spinor_quads]) const {
    if constexpr (layout == Layout::aos) look_ahead<axis>(site);
    const LinkPair<Real, rows> links(with_.links, shape(link_quads(rows)), site, axis);
    const HalfSpinor<Real> ahead = links.template carry<0>(fetch<2 * axis>(site));
    const HalfSpinor<Real> behind = links.template carry<1>(fetch<2 * axis + 1>(site));
    KOMET_UNROLL_FULLY
    for (int colour = 0, word = 0; colour < colours; ++colour, word += 2) {
      const Quad<Real> upper = behind.colour[colour] + ahead.colour[colour];
      const Quad<Real> lower = times_adjoint_block<axis>(behind.colour[colour] - ahead.colour[colour]);
      sum[word] = axis == 0 ? upper : sum[word] + upper;
      sum[word + 1] = axis == 0 ? lower : sum[word + 1] + lower;
    }
  }

  KOKKOS_FORCEINLINE_FUNCTION void store(Index site, Quad<Real> (&sum)[spinor_quads],
                                         Measures& measures) const {
    const Shape place = shape(spinor_quads);
    if (with_.centre != nullptr) {
      KOMET_UNROLL_FULLY
      for (int word = 0; word < spinor_quads; ++word) {
        sum[word] = with_.centre[place(site, word)] + sum[word] * with_.scale;
      }
    }
    if (with_.shadow != nullptr) {
      KOMET_UNROLL_FULLY
      for (int word = 0; word < spinor_quads; ++word) {
        const Quad<Real> centre = with_.centre[place(site, word)];
        const Quad<Real> shadow = with_.shadow[place(site, word)];
        measures.shadow_out.add(shadow, sum[word]);
        measures.shadow_centre.add(shadow, centre);
        measures.out_centre.add(sum[word], centre);
        measures.out_out.add(sum[word], sum[word]);
      }
    }
    KOMET_UNROLL_FULLY
    for (int word = 0; word < spinor_quads; ++word) with_.out[place(site, word)] = sum[word];
  }

  HopOperands<Real> with_;
};

}  // namespace komet::detail::lattice
