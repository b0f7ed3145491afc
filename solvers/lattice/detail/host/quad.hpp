#pragma once

namespace komet::detail::lattice {

/// Two complex numbers for each of one or two sites, in a SIMD register. With the compiler's own vectors, one
/// source serves every instruction set.
template <class Real, int sites = 1>
struct alignas(sizeof(Real) * 4 * sites) Quad {
  using Lanes [[gnu::vector_size(sizeof(Real) * 4 * sites)]] = Real;
  Lanes lanes;

  /// Rearranges each site's four numbers alike.
  template <int a, int b, int c, int d>
  [[nodiscard, gnu::always_inline]] Quad shuffled() const {
    if constexpr (sites == 1) {
      return picked<a, b, c, d>(lanes);
    } else {
      return picked<a, b, c, d, 4 + a, 4 + b, 4 + c, 4 + d>(lanes);
    }
  }

  template <int a, int b, int c, int d>
  [[nodiscard, gnu::always_inline]] Quad with_signs() const {
    if constexpr (sites == 1) {
      return {lanes * Lanes{a, b, c, d}};
    } else {
      return {lanes * Lanes{a, b, c, d, a, b, c, d}};
    }
  }

  /// The quads that begin at `first`, which is aligned for them all.
  [[gnu::always_inline]] static Quad at(const Quad<Real>* first) {
    using Alias [[gnu::may_alias]] = Lanes;
    return {*reinterpret_cast<const Alias*>(first)};
  }

  template <int site>
  [[nodiscard, gnu::always_inline]] Quad<Real> of_site() const {
    return Quad<Real>::template picked<4 * site, 4 * site + 1, 4 * site + 2, 4 * site + 3>(lanes);
  }

  [[gnu::always_inline]] Quad operator+(const Quad& y) const { return {lanes + y.lanes}; }
  [[gnu::always_inline]] Quad operator-(const Quad& y) const { return {lanes - y.lanes}; }
  [[gnu::always_inline]] Quad operator*(const Quad& y) const { return {lanes * y.lanes}; }
  [[gnu::always_inline]] Quad operator*(Real y) const { return {lanes * y}; }

  template <int... lane, class Source>
  [[gnu::always_inline]] static Quad picked(const Source& x) {
#if __has_builtin(__builtin_shufflevector)
    return {__builtin_shufflevector(x, x, lane...)};
#else
    return {Lanes{x[lane]...}};
#endif
  }
};

#ifdef __x86_64__
/// The sites whose quads fill a register of AVX2.
template <class Real>
inline constexpr int bundle_sites = 32 / sizeof(Quad<Real>);

/// GCC would shuffle the two together with needless moves. As a pair of integers, they take one instruction.
[[gnu::always_inline]] inline Quad<float, 2> joined(const Quad<float>& x, const Quad<float>& y) {
  using Halves [[gnu::vector_size(32)]] = __int128_t;
  const Halves both{__builtin_bit_cast(__int128_t, x.lanes), __builtin_bit_cast(__int128_t, y.lanes)};
  return {__builtin_bit_cast(Quad<float, 2>::Lanes, both)};
}
#else
/// One quad of floats fills a register of NEON or VSX.
template <class Real>
inline constexpr int bundle_sites = 1;
#endif

}  // namespace komet::detail::lattice
