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

/// SoA keeps the same quad of so many sites together: a warp's on a card, and on a CPU a register of floats
/// or a cache line of doubles. A block's quads follow each other, so a field is one stream in either layout.
/// Fields have whole blocks.
inline constexpr int block_sites = runs_on_host ? 2 : 32;

/// Where a field of `words` for each site keeps them.
struct Shape {
  Layout layout;
  int words;

  [[nodiscard]] KOKKOS_FORCEINLINE_FUNCTION constexpr Index block() const {
    return layout == Layout::aos ? 1 : block_sites;
  }

  KOKKOS_FORCEINLINE_FUNCTION constexpr Index operator()(Index site, int word) const {
    const Index within = site & (block() - 1);
    return (site - within) * words + word * block() + within;
  }
};

/// One site's words in a field.
template <class Word>
class Site {
 public:
  KOKKOS_FORCEINLINE_FUNCTION Site(Word* field, Shape shape, Index number)
      : first_(field + shape(number, 0)), shape_(shape) {}

  KOKKOS_FORCEINLINE_FUNCTION Word& operator[](int word) const { return first_[shape_(0, word)]; }

  /// The second site of the bundle that this one begins.
  [[nodiscard]] KOKKOS_FORCEINLINE_FUNCTION Site next() const { return {first_, shape_, 1}; }

  [[nodiscard]] KOKKOS_FORCEINLINE_FUNCTION Layout layout() const { return shape_.layout; }

 private:
  Word* first_;
  Shape shape_;
};

/// One site is its own bundle.
template <class Real>
KOKKOS_FORCEINLINE_FUNCTION Quad<Real> joined(const Quad<Real>& x) {
  return x;
}

template <class Real>
KOKKOS_FORCEINLINE_FUNCTION Bundle<Real> load_bundle(Site<const Quad<Real>> site, int word) {
  if constexpr (bundle_sites<Real> == 1) {
    return site[word];
  } else {
    return site.layout() == Layout::soa ? Bundle<Real>::at(&site[word])
                                        : joined(site[word], site.next()[word]);
  }
}

template <class Real>
KOKKOS_FORCEINLINE_FUNCTION void store_bundle(Site<Quad<Real>> site, int word, const Bundle<Real>& x) {
  if constexpr (bundle_sites<Real> == 1) {
    site[word] = x;
  } else {
    site[word] = x.template of_site<0>();
    site.next()[word] = x.template of_site<1>();
  }
}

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
