#pragma once

// An upper bound on r squared, which rules out pairs without their product. docs/pruning.md derives it.

#include <cmath>
#include <cstdint>
#include <limits>

#include <komet/metrics/detail/ld/formula.hpp>

namespace komet::detail {

/// The extremes among some variants. Each counts the copies of its own rarer allele.
struct LdEnvelope {
  /// Of a number of samples.
  struct Span {
    double least = std::numeric_limits<std::int32_t>::max();
    double most = 0;

    constexpr void add(const Span& other) { *this = {lesser(least, other.least), greater(most, other.most)}; }
  };

  Span ones;  ///< With one copy or two.
  Span twos;
  double least_spread = std::numeric_limits<std::int32_t>::max();
  double most_explained = 0;  ///< The length of the projection on the covariates.
  double most_missing = 0;
  double most_mean = 0;  ///< Of the copies.

  static LdEnvelope of(const Moments& own, double explained, Index samples) {
    const Index doubles = (own.squares - std::abs(own.sum)) / 2;
    const auto two_copies = static_cast<double>(doubles);
    const auto carriers = static_cast<double>(doubles + own.present - own.squares);
    return {.ones = {carriers, carriers},
            .twos = {two_copies, two_copies},
            .least_spread = own.spread,
            .most_explained = explained,
            .most_missing = static_cast<double>(samples - own.present),
            .most_mean = 1 - std::abs(own.mean())};
  }

  constexpr void add(const LdEnvelope& other) {
    ones.add(other.ones);
    twos.add(other.twos);
    least_spread = lesser(least_spread, other.least_spread);
    most_explained = greater(most_explained, other.most_explained);
    most_missing = greater(most_missing, other.most_missing);
    most_mean = greater(most_mean, other.most_mean);
  }
};

struct LdBound {
  double least;  ///< The r squared to reach, lowered for rounding.
  double samples;
  double least_shared;
  bool is_adjusted;

  constexpr bool operator()(const LdEnvelope& x, const LdEnvelope& y) const {
    const double shared = samples - x.most_missing - y.most_missing;
    if (shared < least_shared) return true;
    // The first term takes a missing call as no copy, and the next three give it the mean.
    double covariance = largest_covariance(x, y) + 2 * x.most_mean * x.most_missing +
                        2 * y.most_mean * y.most_missing +
                        x.most_mean * y.most_mean * lesser(x.most_missing, y.most_missing) +
                        x.most_explained * y.most_explained;
    double x_spread = x.least_spread;
    double y_spread = y.least_spread;
    if (!is_adjusted) {
      const double x_lost = lose(x, y.most_missing, shared, x_spread);
      covariance += x_lost * lose(y, x.most_missing, shared, y_spread) / shared;
    }
    return x_spread <= 0 || y_spread <= 0 || covariance * covariance >= least * x_spread * y_spread;
  }

  /// By the rearrangement inequality, the product of two variants is largest when their copies line up, and
  /// least when they avoid each other.
  [[nodiscard]] constexpr double largest_covariance(const LdEnvelope& x, const LdEnvelope& y) const {
    double above = 0;
    double below = 0;
    const auto add = [&](const LdEnvelope::Span& a, const LdEnvelope::Span& b) {
      above += lesser(a.most, b.most) * (samples - greater(a.least, b.least));
      below += lesser(a.most * b.most, (samples - a.least) * (samples - b.least));
    };
    add(x.ones, y.ones);
    add(x.ones, y.twos);
    add(x.twos, y.ones);
    add(x.twos, y.twos);
    return greater(above, below) / samples;
  }

  /// Lowers a variant's spread for the samples that its partner lacks, and returns the most that its centred
  /// copies can add up to there. Only a call of two copies is further than 1 from the mean.
  static constexpr double lose(const LdEnvelope& own, double lacked, double shared, double& spread) {
    const double twos = lesser(own.twos.most, lacked);
    const double sum = lacked + twos;
    spread = spread * (1 - 0x1p-30) - (lacked + 3 * twos) - sum * sum / shared;
    return sum;
  }
};

}  // namespace komet::detail
