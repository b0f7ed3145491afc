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
  Index sites;  ///< With those that fill the last block, whose links are zero.
  Real scale;
  Real time_sign;  ///< Kept out of the links, as it would spoil the rebuilding of a row.
};

template <class Real, Layout layout, int rows>
class Hop {
 public:
  static constexpr int sum_count = most_sums;

  explicit Hop(const HopOperands<Real>& operands) : with_(operands) {}

  /// `sites` are whole blocks.
  KOKKOS_FORCEINLINE_FUNCTION Sums operator()(Range sites, int thread) const {
    Measures measures;
    for (int turn = 0; turn < team_sites / (team_size * width); ++turn) {
      const Index site = sites.begin + (Index{turn} * team_size + thread) * width;
      if (site >= sites.end) break;
      Bundle<Real> sum[spinor_quads];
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
  static constexpr int width = bundle_sites<Real>;
  using Half = HalfSpinor<Real, width>;

  struct Measures {
    InnerProduct<Real> shadow_out, shadow_centre, out_centre, out_out;
  };

  template <class Word>
  KOKKOS_FORCEINLINE_FUNCTION static Site<Word> spinor(Word* field, Index site) {
    return {field, Shape{layout, spinor_quads}, site};
  }

  [[nodiscard]] KOKKOS_FORCEINLINE_FUNCTION Site<const Neighbour> neighbours(Index site) const {
    return {with_.neighbours, Shape{layout, directions}, site};
  }

  template <int direction>
  [[nodiscard]] KOKKOS_FORCEINLINE_FUNCTION HalfSpinor<Real> fetch_one(Neighbour from) const {
    HalfSpinor<Real> half;
    if (axis_of(direction) > 0 && from.in_halo) [[unlikely]] {
      KOMET_UNROLL_FULLY
      for (int colour = 0; colour < colours; ++colour)
        half.colour[colour] = with_.halo[from.number].colour[colour];
    } else {
      half = project<direction, Real>(spinor(with_.in, from.number));
    }
    if (axis_of(direction) == time_axis && from.across_time) [[unlikely]] {
      KOMET_UNROLL_FULLY
      for (Quad<Real>& quad : half.colour) quad = quad * with_.time_sign;
    }
    return half;
  }

  /// Each site of a bundle finds its own neighbour, so the extents need not suit the bundles or the blocks.
  template <int direction>
  [[nodiscard]] KOKKOS_FORCEINLINE_FUNCTION Half fetch(Index site) const {
    const Neighbour first = neighbours(site)[direction];
    if constexpr (width == 1) {
      return fetch_one<direction>(first);
    } else {
      const Neighbour second = neighbours(site).next()[direction];
      if (axis_of(direction) == 0 || (first.is_plain() && second.is_plain())) [[likely]] {
        return project<direction, Real>(spinor(with_.in, first.number), spinor(with_.in, second.number));
      }
      const HalfSpinor<Real> x = fetch_one<direction>(first);
      const HalfSpinor<Real> y = fetch_one<direction>(second);
      return {{joined(x.colour[0], y.colour[0]), joined(x.colour[1], y.colour[1]),
               joined(x.colour[2], y.colour[2])}};
    }
  }

  /// Asks for what a later bundle will be the first to use: a part with each axis, so that requests do not
  /// queue. In SoA, each bundle asks for an equal stretch of a later block.
  template <int axis>
  KOKKOS_FORCEINLINE_FUNCTION void look_ahead(Index site) const {
    constexpr int distance = 3 * width + (layout == Layout::aos ? 0 : block_sites);
    constexpr int part = width * link_quads(rows) / axes;
    const Index later = site + distance < with_.sites ? site + distance : site;
    prefetch(with_.links + later * link_quads(rows) + axis * part, part);
    if constexpr (axis == time_axis) {
      const Neighbour next = neighbours(later)[2 * time_axis];
      if (!next.in_halo && next.number + width <= with_.sites)
        prefetch(with_.in + Index{next.number} * spinor_quads, width * spinor_quads);
    } else {
      const Quad<Real>* const field = axis == 0 ? with_.out : (axis == 1 ? with_.centre : with_.shadow);
      if (field != nullptr) prefetch(field + later * spinor_quads, width * spinor_quads);
    }
  }

  template <int axis>
  KOKKOS_FORCEINLINE_FUNCTION void add_axis(Index site, Bundle<Real> (&sum)[spinor_quads]) const {
    if constexpr (runs_on_host) look_ahead<axis>(site);
    const LinkPair<Real, rows> links({with_.links, Shape{layout, link_quads(rows)}, site}, axis);
    const Half ahead = links.template carry<0>(fetch<2 * axis>(site));
    const Half behind = links.template carry<1>(fetch<2 * axis + 1>(site));
    KOMET_UNROLL_FULLY
    for (int colour = 0, word = 0; colour < colours; ++colour, word += 2) {
      const Bundle<Real> upper = behind.colour[colour] + ahead.colour[colour];
      const Bundle<Real> lower = times_adjoint_block<axis>(behind.colour[colour] - ahead.colour[colour]);
      sum[word] = axis == 0 ? upper : sum[word] + upper;
      sum[word + 1] = axis == 0 ? lower : sum[word + 1] + lower;
    }
  }

  KOKKOS_FORCEINLINE_FUNCTION void store(Index site, Bundle<Real> (&sum)[spinor_quads],
                                         Measures& measures) const {
    if (with_.centre != nullptr) {
      KOMET_UNROLL_FULLY
      for (int word = 0; word < spinor_quads; ++word) {
        sum[word] = load_bundle(spinor(with_.centre, site), word) + sum[word] * with_.scale;
      }
    }
    if (with_.shadow != nullptr) {
      KOMET_UNROLL_FULLY
      for (int word = 0; word < spinor_quads; ++word) {
        const Bundle<Real> centre = load_bundle(spinor(with_.centre, site), word);
        const Bundle<Real> shadow = load_bundle(spinor(with_.shadow, site), word);
        measures.shadow_out.add(shadow, sum[word]);
        measures.shadow_centre.add(shadow, centre);
        measures.out_centre.add(sum[word], centre);
        measures.out_out.add(sum[word], sum[word]);
      }
    }
    const Site<Quad<Real>> out = spinor(with_.out, site);
    KOMET_UNROLL_FULLY
    for (int word = 0; word < spinor_quads; ++word) store_bundle(out, word, sum[word]);
  }

  HopOperands<Real> with_;
};

}  // namespace komet::detail::lattice
