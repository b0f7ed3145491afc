#pragma once

// Arithmetic on quads, and where fields keep them.

#include <komet/core/detail/cuda/intrinsics.hpp>
#include <komet/core/detail/views.hpp>
#include <komet/core/index.hpp>
#include <komet/core/layout.hpp>
#include <komet/lattice/detail/cuda/platform.hpp>
#include <komet/lattice/detail/su3.hpp>

namespace komet::detail::lattice {

/// A spinor's quads are, for each colour, spins 0 and 1 and then spins 2 and 3. Both spins of a quad meet the
/// same entry of a link, so a CPU vectorizes within a site, whatever the lattice's extents.
inline constexpr int spinor_quads = 2 * colours;

/// The same quad of as many consecutive sites as fill a register. The hop computes on these.
template <class Real>
using Bundle = Quad<Real, bundle_sites<Real>>;

/// SoA keeps the same quad of so many sites together: a warp's on a card, and whole cache lines on a CPU. A
/// block's quads follow each other, so a field is one stream in either layout. Fields have whole blocks.
inline constexpr int block_sites = runs_on_host ? 4 : 32;

/// Where a field of `words` for each site keeps them.
struct Shape {
  Layout layout;
  int words;

  KOKKOS_FORCEINLINE_FUNCTION constexpr Index operator()(Index site, int word) const {
    const Index within = layout == Layout::aos ? 0 : site & (block_sites - 1);
    return (site - within) * words + word * word_step() + within;
  }

  [[nodiscard]] KOKKOS_FORCEINLINE_FUNCTION constexpr Index word_step() const {
    return layout == Layout::aos ? 1 : block_sites;
  }

  /// Within a block.
  [[nodiscard]] KOKKOS_FORCEINLINE_FUNCTION constexpr int site_step() const {
    return layout == Layout::aos ? words : 1;
  }
};

/// Exchanges real and imaginary parts.
template <class Quads>
KOKKOS_FORCEINLINE_FUNCTION Quads swapped(const Quads& x) {
  return x.template shuffled<1, 0, 3, 2>();
}

template <class Quads>
KOKKOS_FORCEINLINE_FUNCTION Quads times_i(const Quads& x) {
  return swapped(x).template with_signs<-1, 1, -1, 1>();
}

template <class Real, int sites>
KOKKOS_FORCEINLINE_FUNCTION double sum_of(const Quad<Real, sites>& x) {
  double sum = 0;
  KOMET_UNROLL_FULLY
  for (int lane = 0; lane < 4 * sites; ++lane) sum += x.lanes[lane];
  return sum;
}

/// A complex factor, in the form that multiplies a quad with one shuffle.
template <class Real>
class Factor {
 public:
  explicit Factor(Complex value)
      : real_(static_cast<Real>(value.real())), imaginary_(static_cast<Real>(value.imag())) {}

  /// sum + this x
  [[nodiscard]] KOKKOS_FORCEINLINE_FUNCTION Quad<Real> onto(const Quad<Real>& sum,
                                                            const Quad<Real>& x) const {
    return sum + x * real_ + swapped(x) * Quad<Real>{{-imaginary_, imaginary_, -imaginary_, imaginary_}};
  }

 private:
  Real real_;
  Real imaginary_;
};

/// Accumulates conj(x) y.
template <class Real>
class InnerProduct {
 public:
  KOKKOS_FORCEINLINE_FUNCTION void add(const Bundle<Real>& x, const Bundle<Real>& y) {
    straight_ = straight_ + x * y;
    crossed_ = crossed_ + x * swapped(y);
  }

  [[nodiscard]] KOKKOS_FORCEINLINE_FUNCTION double real() const { return sum_of(straight_); }
  [[nodiscard]] KOKKOS_FORCEINLINE_FUNCTION double imaginary() const {
    return sum_of(crossed_.template with_signs<1, -1, 1, -1>());
  }

 private:
  Bundle<Real> straight_{};
  Bundle<Real> crossed_{};
};

}  // namespace komet::detail::lattice
