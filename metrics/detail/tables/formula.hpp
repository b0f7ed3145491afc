#pragma once

// CCC and DUO: from exact counts to values.
//
// With s a call's sign plane and u its weight plane, it carries u - s of the low allele and u + s of the high
// one. The weight plane is `present` for CCC and `extreme` for DUO, and that is the only difference between
// the two. DUO's weights come out doubled, which cancels in the formula.

#include <array>

#include <komet/core/detail/cuda/intrinsics.hpp>
#include <komet/core/detail/views.hpp>
#include <komet/metrics/detail/kernels/planes.hpp>

namespace komet::detail {

struct TableMetric {
  Plane weight_plane;
  double multiplier;
  double param;
};

template <int way>
inline constexpr int cell_count = 1 << way;

/// The cells of a pair, in the order 00, 01, 10, 11, or likewise of a triple.
template <int way, class T>
using Table = std::array<T, cell_count<way>>;

/// A vector's bit in a cell's number: the first vector has the highest.
template <int way>
constexpr int bit_of(int cell, int member) {
  return cell >> (way - 1 - member) & 1;
}

/// 1 - p f, for each allele.
template <class T>
using Factors = std::array<T, 2>;

/// What the formula needs of one vector alone.
struct VectorSums {
  Index sign = 0;
  Index weight = 0;
  Index present = 0;
  Factors<double> factor{};
  bool often_absent = false;  ///< As in `CallTraits`.
};

/// The sums over the samples of products of planes, one from each vector.
template <int way, class T>
struct TableSums {
  Table<way, T> products{};  ///< A vector's bit is 1 for its sign plane, and 0 for its weight plane.
  T shared{};                ///< Of the `present` planes.

  constexpr TableSums& operator+=(const TableSums& other) {
    KOMET_UNROLL
    for (int cell = 0; cell < cell_count<way>; ++cell) products[cell] += other.products[cell];
    shared += other.shared;
    return *this;
  }
};

constexpr VectorSums sum_vector(Index lows, Index highs, Index present, const TableMetric& metric) {
  VectorSums sums{highs - lows, metric.weight_plane == Plane::present ? present : lows + highs, present};
  const auto factor = [&](Index copies) {
    return copies == 0 ? 1
                       : 1 - metric.param * (static_cast<double>(copies) / static_cast<double>(2 * present));
  };
  sums.factor = {factor(sums.weight - sums.sign), factor(sums.weight + sums.sign)};
  return sums;
}

constexpr Trits times(Trits a, Trits b) {
  const CallWord nonzero = a.nonzero & b.nonzero;
  return {nonzero, nonzero & (a.negative ^ b.negative)};
}

/// The sum of a word's values. A device counts bits in one instruction, and a CPU vectorizes `dot`.
KOKKOS_FORCEINLINE_FUNCTION Index total_of(Trits word) {
  if (runs_on_host) return dot(word, {call_bits, 0});
  return popcount(fold_bits(word.nonzero)) - 2 * popcount(fold_bits(word.negative));
}

/// Adds one word to all the sums of a pair or triple that is counted on its own.
template <int way>
KOKKOS_FORCEINLINE_FUNCTION void count_word(const std::array<const CallWord*, way>& vectors, Index word,
                                            Plane weight_plane, TableSums<way, Index>& sums) {
  constexpr Trits ones{call_bits, 0};
  KOMET_UNROLL
  for (int cell = 0; cell < cell_count<way>; ++cell) {
    Trits product = ones;
    KOMET_UNROLL
    for (int member = 0; member < way; ++member) {
      product = times(product, read_plane(vectors[member][word],
                                          bit_of<way>(cell, member) == 1 ? Plane::sign : weight_plane));
    }
    sums.products[cell] += total_of(product);
  }
  Trits shared = ones;
  KOMET_UNROLL
  for (int member = 0; member < way; ++member)
    shared = times(shared, read_plane(vectors[member][word], Plane::present));
  sums.shared += total_of(shared);
}

/// Turns (u, s) into (u - s, u + s) for one vector after another.
template <int way, class T>
constexpr Table<way, T> table_counts(Table<way, T> products) {
  KOMET_UNROLL_FULLY
  for (int member = 0; member < way; ++member) {
    KOMET_UNROLL_FULLY
    for (int cell = 0; cell < cell_count<way>; ++cell) {
      if ((cell >> member & 1) == 0) continue;
      const T weight = products[cell - (1 << member)];
      const T sign = products[cell];
      products[cell - (1 << member)] = weight - sign;
      products[cell] = weight + sign;
    }
  }
  return products;
}

/// The product of a cell's factors, from the first vector's to the last's.
template <int way, class T>
constexpr T cell_factor(const std::array<Factors<T>, way>& factors, int cell) {
  T product = factors[0][bit_of<way>(cell, 0)] * factors[1][bit_of<way>(cell, 1)];
  if constexpr (way == 3) product *= factors[2][bit_of<way>(cell, 2)];
  return product;
}

/// The one place where CCC and DUO values are made. Its order of operations fixes their last bit, so the
/// vectors must be in the order of their numbers. With no shared sample, the values are zeros.
template <int way>
constexpr Table<way, double> table_values(const Table<way, Index>& counts, Index shared,
                                          const std::array<Factors<double>, way>& factors,
                                          double multiplier) {
  const double scale = shared == 0 ? 0 : multiplier / static_cast<double>(cell_count<way> * shared);
  Table<way, double> values{};
  KOMET_UNROLL_FULLY
  for (int cell = 0; cell < cell_count<way>; ++cell) {
    const double value = scale * static_cast<double>(counts[cell]) * cell_factor<way>(factors, cell);
    values[cell] = value == 0 ? 0 : value;  // Never -0.
  }
  return values;
}

}  // namespace komet::detail
