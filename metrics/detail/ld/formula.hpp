#pragma once

// r squared, from exact counts. A call's sign s is its copies of allele 1, less one, so it has the same
// correlations as the copies have. Every formula is the same with the two variants exchanged.

#include <komet/metrics/detail/kernels/planes.hpp>

namespace komet::detail {

/// What the formulas need of one variant alone, over the samples that it has.
struct Moments {
  Index present = 0;
  Index sum = 0;      ///< Of s.
  Index squares = 0;  ///< Of s squared.
  /// The sum of the squared residuals on the mean and the covariates. If it is 0, no pair is defined.
  double spread = 0;

  [[nodiscard]] constexpr double mean() const {
    return present == 0 ? 0 : static_cast<double>(sum) / static_cast<double>(present);
  }
};

/// The sums over the samples that two variants, x and y, share.
template <class T>
struct SharedSums {
  T samples{};
  T x{};
  T y{};
  T xx{};
  T yy{};
  T xy{};

  /// With the mean of each variant's own samples taken off its signs.
  template <class Real>
  [[nodiscard]] constexpr Real centred_product(Real x_mean, Real y_mean) const {
    return static_cast<Real>(xy) - (y_mean * static_cast<Real>(x) + x_mean * static_cast<Real>(y)) +
           static_cast<Real>(samples) * (x_mean * y_mean);
  }
};

constexpr Index count_sign_product(const CallWord* xs, const CallWord* ys, Range words) {
  Index sum = 0;
  for (Index word = words.begin; word < words.end; ++word)
    sum += dot(read_plane(xs[word], Plane::sign), read_plane(ys[word], Plane::sign));
  return sum;
}

/// From the two variants' own sums, and what each has where the other is missing.
constexpr SharedSums<Index> count_shared(const CallWord* xs, const CallWord* ys, Index words,
                                         const Moments& x, const Moments& y, Index xy) {
  SharedSums<Index> sums{x.present, x.sum, y.sum, x.squares, y.squares, xy};
  for (Index word = 0; word < words; ++word) {
    const CallWord x_present = read_plane(xs[word], Plane::present).nonzero;
    const CallWord y_present = read_plane(ys[word], Plane::present).nonzero;
    const Trits x_signs = read_plane(xs[word], Plane::sign);
    const Trits y_signs = read_plane(ys[word], Plane::sign);
    const Index x_squares = sum_fields(x_signs.nonzero & ~y_present);
    const Index y_squares = sum_fields(y_signs.nonzero & ~x_present);
    sums.samples -= sum_fields(x_present & ~y_present);
    sums.xx -= x_squares;
    sums.yy -= y_squares;
    sums.x -= x_squares - 2 * sum_fields(x_signs.negative & ~y_present);
    sums.y -= y_squares - 2 * sum_fields(y_signs.negative & ~x_present);
  }
  return sums;
}

/// r is `covariance` over the root of `spreads`, and is undefined if that is 0.
struct Correlation {
  double covariance;
  double spreads;

  [[nodiscard]] constexpr double squared() const { return lesser(covariance * covariance / spreads, 1.0); }
};

constexpr Correlation plain_correlation(const SharedSums<Index>& sums) {
  return {static_cast<double>(sums.samples * sums.xy - sums.x * sums.y),
          static_cast<double>(sums.samples * sums.xx - sums.x * sums.x) *
              static_cast<double>(sums.samples * sums.yy - sums.y * sums.y)};
}

/// `explained` is the dot product of the two variants' projections on the covariates.
constexpr Correlation adjusted_correlation(const SharedSums<Index>& sums, const Moments& x, const Moments& y,
                                           double explained) {
  return {sums.centred_product(x.mean(), y.mean()) - explained, x.spread * y.spread};
}

}  // namespace komet::detail
