#pragma once

// Upper bounds on PS, which rule out pairs and triples without their product.

#include <limits>

#include <komet/metrics/detail/ps/formula.hpp>

namespace komet::detail {

struct ValueSums {
  double sum = 0;
  /// The values are whole numbers that add up to at most 2^24, so float sums of them are exact in any order.
  bool small_counts = false;
};

/// Vector sums between these bounds keep a float product clear of underflow and overflow.
inline constexpr double least_float_sum = 1e-20;
inline constexpr double largest_float_sum = 1e37;

/// What a bound must reach for a value to pass, with room for the roundings of both.
constexpr double least_bound(double threshold, double floor) {
  return greater(threshold, floor) * (1 - 0x1p-18) - std::numeric_limits<float>::min();
}

/// The range of some vectors' sums.
struct ValueEnvelope {
  double least = std::numeric_limits<double>::infinity();
  double most = 0;

  constexpr void add(const ValueEnvelope& other) {
    *this = {lesser(least, other.least), greater(most, other.most)};
  }
};

/// A sum of minima is at most the smaller vector's sum.
struct SumBound {
  double least;  ///< From `least_bound`.

  constexpr bool operator()(const ValueEnvelope& one, const ValueEnvelope& other) const {
    const double larger = greater(one.least, other.least);
    const double smaller = lesser(lesser(one.most, other.most), larger);
    return larger == 0 || ps_value<2>(smaller, smaller + larger) >= least;
  }
};

/// Whether a pair is strong; see `PairTables`.
///
/// In a triple, take as z the vector with the smallest sum. The overlap of all three is at most that of x and
/// y plus the sum of z, and that bound on the value is largest when z has the smaller of their sums.
struct StrongOverlap {
  double least;  ///< From `least_bound`.
  double error;  ///< Of a float sum of minima, as a share of it.
  const ValueSums* rows;
  const ValueSums* columns;

  constexpr bool operator()(Index row, Index column, float minima) const {
    const double smaller = lesser(rows[row].sum, columns[column].sum);
    const double larger = greater(rows[row].sum, columns[column].sum);
    // Outside these bounds the float says nothing, and the smaller sum bounds the overlap.
    const bool is_sound = smaller >= least_float_sum && smaller <= largest_float_sum;
    const double overlap = is_sound ? minima * (1 + 2 * error) + smaller * 0x1p-24 : smaller;
    return larger == 0 || ps_value<3>(overlap + smaller, 2 * smaller + larger) >= least;
  }
};

}  // namespace komet::detail
