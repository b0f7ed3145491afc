#pragma once

// Proportional Similarity, in double and in a fixed order of additions.

#include <array>

#include <komet/core/detail/cuda/intrinsics.hpp>
#include <komet/core/index.hpp>

namespace komet::detail {

/// Two or three numbers in rising order, so that what is made of them does not depend on which came first.
template <class T, std::size_t way>
constexpr std::array<T, way> sorted(const std::array<T, way>& items) {
  const T low = lesser(items[0], items[1]);
  const T high = greater(items[0], items[1]);
  if constexpr (way == 2) {
    return {low, high};
  } else {
    return {lesser(low, items[2]), greater(low, lesser(high, items[2])), greater(high, items[2])};
  }
}

/// The sum over the samples of all the vectors' values but the largest.
///
/// Sample q goes to partial sum q mod 8, which lets a CPU use its vectors without changing a bit. A vector's
/// own sum is this function of it with itself, so equal vectors score exactly 1 and no pair scores more.
template <class Real, std::size_t way>
constexpr double sum_overlap(const std::array<const Real*, way>& vectors, Index samples) {
  constexpr Index lanes = 8;
  std::array<double, lanes> sums{};
  const auto overlap = [&](Index sample) -> double {
    if constexpr (way == 2) {
      return lesser(vectors[0][sample], vectors[1][sample]);
    } else {
      const std::array<Real, 3> values =
          sorted(std::array{vectors[0][sample], vectors[1][sample], vectors[2][sample]});
      return double{values[0]} + double{values[1]};
    }
  };
  const Index whole = samples - samples % lanes;
  for (Index first = 0; first < whole; first += lanes) {
    KOMET_UNROLL
    for (Index lane = 0; lane < lanes; ++lane) sums[lane] += overlap(first + lane);
  }
  KOMET_UNROLL
  for (Index lane = 0; lane < lanes; ++lane) {
    if (whole + lane < samples) sums[lane] += overlap(whole + lane);
  }
  return ((sums[0] + sums[4]) + (sums[2] + sums[6])) + ((sums[1] + sums[5]) + (sums[3] + sums[7]));
}

/// From the least to the largest.
template <std::size_t way>
constexpr double sum_total(const std::array<double, way>& sums) {
  const std::array<double, way> rising = sorted(sums);
  return way == 2 ? rising[0] + rising[1] : rising[0] + rising[1] + rising[way - 1];
}

template <int way>
inline constexpr double ps_factor = way == 2 ? 2 : 1.5;

template <int way>
constexpr double ps_value(double overlap, double total) {
  return ps_factor<way> * overlap / total;
}

}  // namespace komet::detail
