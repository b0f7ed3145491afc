#pragma once

namespace komet::detail::lattice {

/// Two complex numbers in one SIMD register. With the compiler's own vectors, one source serves every
/// instruction set.
template <class Real>
struct alignas(4 * sizeof(Real)) Quad {
  using Lanes [[gnu::vector_size(4 * sizeof(Real))]] = Real;
  Lanes lanes;

  template <int a, int b, int c, int d>
  [[nodiscard, gnu::always_inline]] Quad shuffled() const {
#if __has_builtin(__builtin_shufflevector)
    return {__builtin_shufflevector(lanes, lanes, a, b, c, d)};
#else
    return {Lanes{lanes[a], lanes[b], lanes[c], lanes[d]}};
#endif
  }

  [[gnu::always_inline]] Quad operator+(const Quad& y) const { return {lanes + y.lanes}; }
  [[gnu::always_inline]] Quad operator-(const Quad& y) const { return {lanes - y.lanes}; }
  [[gnu::always_inline]] Quad operator*(const Quad& y) const { return {lanes * y.lanes}; }
  [[gnu::always_inline]] Quad operator*(Real y) const { return {lanes * y}; }
};

}  // namespace komet::detail::lattice
