#pragma once

namespace komet::detail::lattice {

/// Two complex numbers for each of one or two sites, in a SIMD register. With the compiler's own vectors, one
/// source serves every instruction set.
template <class Real, int sites = 1>
struct alignas(4 * sites * sizeof(Real)) Quad {
  using Lanes [[gnu::vector_size(4 * sites * sizeof(Real))]] = Real;
  Lanes lanes;

  /// Rearranges each site's four numbers alike.
  template <int a, int b, int c, int d>
  [[nodiscard, gnu::always_inline]] Quad shuffled() const {
    if constexpr (sites == 1) {
      return picked<a, b, c, d>(lanes, lanes);
    } else {
      return picked<a, b, c, d, 4 + a, 4 + b, 4 + c, 4 + d>(lanes, lanes);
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

  [[gnu::always_inline]] Quad operator+(const Quad& y) const { return {lanes + y.lanes}; }
  [[gnu::always_inline]] Quad operator-(const Quad& y) const { return {lanes - y.lanes}; }
  [[gnu::always_inline]] Quad operator*(const Quad& y) const { return {lanes * y.lanes}; }
  [[gnu::always_inline]] Quad operator*(Real y) const { return {lanes * y}; }

  /// The lanes are numbered through `x` and on through `y`.
  template <int... lane, class Source>
  [[gnu::always_inline]] static Quad picked(const Source& x, const Source& y) {
#if __has_builtin(__builtin_shufflevector)
    return {__builtin_shufflevector(x, y, lane...)};
#else
    constexpr int count = sizeof(Source) / sizeof(Real);
    return {Lanes{(lane < count ? x : y)[lane % count]...}};
#endif
  }
};

/// The sites whose quads fill a register: 32 bytes of AVX2, or 16 of NEON or VSX.
template <class Real>
#ifdef __x86_64__
inline constexpr int bundle_sites = 8 / sizeof(Real);
#else
inline constexpr int bundle_sites = 1;
#endif

template <class Real>
[[gnu::always_inline]] inline Quad<Real, 2> joined(const Quad<Real>& x, const Quad<Real>& y) {
  return Quad<Real, 2>::template picked<0, 1, 2, 3, 4, 5, 6, 7>(x.lanes, y.lanes);
}

/// The quad at `first`, and that of the next site, which is `step` further on. If the two are adjacent, they
/// are aligned as one.
template <class Real>
[[gnu::always_inline]] inline auto load_bundle(const Quad<Real>* first, int step) {
  if constexpr (bundle_sites<Real> == 1) {
    return *first;
  } else {
    using Both [[gnu::may_alias]] = typename Quad<Real, 2>::Lanes;
    return step == 1 ? Quad<Real, 2>{*reinterpret_cast<const Both*>(first)} : joined(first[0], first[step]);
  }
}

template <class Real, int sites>
[[gnu::always_inline]] inline void store_bundle(Quad<Real>* first, int step, const Quad<Real, sites>& x) {
  if constexpr (sites == 1) {
    *first = x;
  } else {
    first[0] = Quad<Real>::template picked<0, 1, 2, 3>(x.lanes, x.lanes);
    first[step] = Quad<Real>::template picked<4, 5, 6, 7>(x.lanes, x.lanes);
  }
}

}  // namespace komet::detail::lattice
