#pragma once

// Arithmetic on quads, and where fields keep them.

#include <komet/core/detail/cuda/intrinsics.hpp>
#include <komet/core/index.hpp>
#include <komet/core/layout.hpp>
#include <komet/lattice/detail/cuda/platform.hpp>
#include <komet/lattice/detail/su3.hpp>

namespace komet::detail::lattice {

/// A spinor's quads are, for each colour, spins 0 and 1 and then spins 2 and 3. Both spins of a quad meet the
/// same entry of a link, so a CPU vectorizes within a site, whatever the lattice's extents.
inline constexpr int spinor_quads = 2 * colours;

/// A field of `words` for each of `stride` sites.
struct Shape {
  Layout layout;
  int words;
  Index stride;

  [[nodiscard]] constexpr Index size() const { return words * stride; }

  KOKKOS_FORCEINLINE_FUNCTION constexpr Index operator()(Index site, int word) const {
    return layout == Layout::aos ? site * words + word : word * stride + site;
  }
};

template <int a, int b, int c, int d, class Real>
KOKKOS_FORCEINLINE_FUNCTION Quad<Real> with_signs(const Quad<Real>& x) {
  return x * Quad<Real>{{a, b, c, d}};
}

/// Exchanges real and imaginary parts.
template <class Real>
KOKKOS_FORCEINLINE_FUNCTION Quad<Real> swapped(const Quad<Real>& x) {
  return x.template shuffled<1, 0, 3, 2>();
}

template <class Real>
KOKKOS_FORCEINLINE_FUNCTION Quad<Real> times_i(const Quad<Real>& x) {
  return with_signs<-1, 1, -1, 1>(swapped(x));
}

template <class Real>
KOKKOS_FORCEINLINE_FUNCTION double sum_of(const Quad<Real>& x) {
  return static_cast<double>(x.lanes[0]) + x.lanes[1] + x.lanes[2] + x.lanes[3];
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
  KOKKOS_FORCEINLINE_FUNCTION void add(const Quad<Real>& x, const Quad<Real>& y) {
    straight_ = straight_ + x * y;
    crossed_ = crossed_ + x * swapped(y);
  }

  [[nodiscard]] KOKKOS_FORCEINLINE_FUNCTION double real() const { return sum_of(straight_); }
  [[nodiscard]] KOKKOS_FORCEINLINE_FUNCTION double imaginary() const {
    return sum_of(with_signs<1, -1, 1, -1>(crossed_));
  }

 private:
  Quad<Real> straight_{};
  Quad<Real> crossed_{};
};

}  // namespace komet::detail::lattice
