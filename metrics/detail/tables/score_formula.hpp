#pragma once

// The score of a CCC or DUO cell against its own pair's chance level. docs/findings.md has the formula.

#include <array>

#include <komet/core/calls.hpp>
#include <komet/core/detail/cuda/intrinsics.hpp>
#include <komet/core/detail/exact_math.hpp>
#include <komet/metrics/detail/tables/formula.hpp>

namespace komet::detail {

/// Bennett's exponent for a count that is `excess` above its mean. Without missing calls, the excess is at
/// most the size of the largest stratum times the variance; with them, the variance is raised to keep it so.
constexpr double bennett_score(double excess, double variance, double largest_stratum) {
  if (excess <= 0) return 0;
  variance = greater(variance, excess / largest_stratum);
  const double ratio = excess / variance;
  return variance * ((1 + ratio) * exact_log(1 + ratio) - ratio);
}

/// True if `bennett_score` reaches `least`. `steepest` is ln(1 + the largest stratum), the most that a unit
/// of excess can add. The other test follows from ln(1 + u) <= u / sqrt(1 + u), and needs no division or
/// root.
constexpr bool may_reach(float excess, float variance, float least, float steepest) {
  return (int{excess * steepest >= least} &
          int{excess * excess * excess >= variance * least * (2 * excess + least)}) != 0;
}

/// CCC's cells all follow from one weight, the call's sign. DUO's take two: whether it is low, and high.
constexpr int weight_count(const TableMetric& metric) {
  return metric.weight_plane == Plane::present ? 1 : 2;
}

/// CCC's weights are centred on this, so that a missing call can weigh 0 like an average one.
constexpr double mean_sign(const VectorSums& sums) {
  return sums.present == 0 ? 0 : static_cast<double>(sums.sign) / static_cast<double>(sums.present);
}

/// For each weight of the first vector and each of the second, the sum of their products.
template <int weights, class Real, class Count>
constexpr std::array<Real, std::size_t{weights} * weights> weight_products(const Table<2, Count>& products,
                                                                           Real first_mean,
                                                                           Real second_mean) {
  if constexpr (weights == 1) {
    return {static_cast<Real>(products[3]) -
            (second_mean * static_cast<Real>(products[2]) + first_mean * static_cast<Real>(products[1])) +
            static_cast<Real>(products[0]) * (first_mean * second_mean)};
  } else {
    const Table<2, Count> counts = table_counts<2>(products);
    return {static_cast<Real>(counts[0]) / 4, static_cast<Real>(counts[1]) / 4,
            static_cast<Real>(counts[2]) / 4, static_cast<Real>(counts[3]) / 4};
  }
}

}  // namespace komet::detail
