#pragma once

// Upper bounds on CCC and DUO values, which rule out pairs and triples without their product.

#include <algorithm>
#include <array>
#include <cmath>
#include <cstdint>
#include <limits>

#include <komet/metrics/detail/tables/screen.hpp>
#include <komet/metrics/detail/tables/thresholds.hpp>

namespace komet::detail {

/// The most that any of some vectors has of what raises a value.
struct CallEnvelope {
  struct Allele {
    double twos = 0;    ///< Calls with a weight of 2.
    double ones = 0;    ///< Calls with a weight of 1 or more.
    double factor = 0;  ///< Its magnitude.
  };

  /// By rarer allele, and then by allele. Vectors that mirror each other sort together, and mixing their
  /// alleles would pair the counts of a common one with the factor of a rare one.
  std::array<std::array<Allele, 2>, 2> kinds{};
  Index least_present = std::numeric_limits<std::int32_t>::max();

  CallEnvelope() = default;

  /// `extreme` counts the vector's low and high calls.
  CallEnvelope(const VectorSums& sums, Index extreme) : least_present(sums.present) {
    for (int allele = 0; allele < 2; ++allele) {
      const Index twos = (extreme + (2 * allele - 1) * sums.sign) / 2;
      kinds[sums.sign < 0 ? 1 : 0][allele] = {static_cast<double>(twos),
                                              static_cast<double>(twos + sums.weight - extreme),
                                              std::abs(sums.factor[allele])};
    }
  }

  constexpr void add(const CallEnvelope& other) {
    KOMET_UNROLL
    for (int cell = 0; cell < 4; ++cell) {
      Allele& own = kinds[cell / 2][cell % 2];
      const Allele& more = other.kinds[cell / 2][cell % 2];
      own = {greater(own.twos, more.twos), greater(own.ones, more.ones), greater(own.factor, more.factor)};
    }
    if (other.least_present < least_present) least_present = other.least_present;
  }
};

/// By the rearrangement inequality, a count is largest when the two vectors' heaviest calls line up. Its
/// share of the total is then largest when they share as few samples as they can.
struct PairBound {
  ByClass<2, double> least;  ///< From `TableThresholds`.
  double multiplier;
  Index samples;
  Index least_shared;

  constexpr bool operator()(const CallEnvelope& one, const CallEnvelope& other) const {
    const Index shared = one.least_present + other.least_present - samples;
    if (shared < least_shared) return true;
    KOMET_UNROLL
    for (int kinds = 0; kinds < 4; ++kinds) {
      Table<2, double> most{};
      KOMET_UNROLL
      for (int cell = 0; cell < 4; ++cell) {
        most[cell] = bound(one.kinds[kinds / 2][cell / 2], other.kinds[kinds % 2][cell % 2],
                           static_cast<double>(shared));
        if (most[cell] >= least[class_of(cell)]) return true;
      }
      if (most[0] + most[3] >= least[sum_class<2>]) return true;
    }
    return false;
  }

  [[nodiscard]] constexpr double bound(const CallEnvelope::Allele& x, const CallEnvelope::Allele& y,
                                       double shared) const {
    const auto lined_up = [shared](double a, double b) { return lesser(lesser(a, b), shared); };
    const double count = lined_up(x.twos, y.twos) + lined_up(x.twos, y.ones) + lined_up(x.ones, y.twos) +
                         lined_up(x.ones, y.ones);
    // The smallest normal float covers the rounding of those below it.
    return multiplier * count / (4 * shared) * x.factor * y.factor + std::numeric_limits<float>::min();
  }
};

/// Whether a pair is strong; see `PairTables`.
///
/// In a cell of a triple, take as z the vector with the smallest factor. Its weights are at most 2, so the
/// count is at most twice that of x and y, and its factor is at most the smaller of theirs.
class StrongPair {
 public:
  /// No vector of the step lacks more than `most_missing` samples.
  StrongPair(const ByClass<3, double>& least, double multiplier, Index samples, Index least_shared,
             Index most_missing, ScreenTerms rows, ScreenTerms columns)
      : samples_(static_cast<float>(samples)),
        least_shared_(static_cast<float>(least_shared)),
        // A few poor vectors would loosen every bound, so all their pairs count as strong instead.
        most_missing_(static_cast<float>(std::min(most_missing, samples / 16))),
        rows_(rows),
        columns_(columns) {
    for (int kind = 0; kind < 3; ++kind) {
      const double by_sum = kind == 1 ? least[kind] : least[sum_class<3>] / 2;
      const double value = std::min({least[kind], least[kind + 1], by_sum});
      const double limit = 4 * value / multiplier;
      // Where floats would lose a sample or underflow, every pair is strong.
      const bool is_sound = samples <= 1 << 24 && value >= 1e-20 && limit >= 1e-20;
      limits_[kind] = is_sound ? static_cast<float>(std::min(limit, 1e20)) : 0;
    }
  }

  /// It is free of branches, so that the loop around it vectorizes.
  constexpr bool operator()(Index row, Index column, std::int32_t sign_sign) const {
    const float x_present = rows_.get(ScreenTerms::present, row);
    const float y_present = columns_.get(ScreenTerms::present, column);
    const float shared = x_present - samples_ + y_present - most_missing_;
    int is_strong =
        int{shared < least_shared_} | int{lesser(x_present, y_present) < samples_ - most_missing_};

    // The first is raised for the roundings on the way to a count.
    const Table<2, float> counts =
        table_counts<2>(Table<2, float>{samples_ * (1 + 0x1p-19F), columns_.get(ScreenTerms::sign, column),
                                        rows_.get(ScreenTerms::sign, row), static_cast<float>(sign_sign)});
    KOMET_UNROLL_FULLY
    for (int cell = 0; cell < 4; ++cell) {
      const float a = magnitude(rows_.factors(row)[cell / 2]);
      const float b = magnitude(columns_.factors(column)[cell % 2]);
      is_strong |= int{!(counts[cell] * a * b * lesser(a, b) < limits_[class_of(cell)] * shared)};
    }
    return is_strong != 0;
  }

 private:
  static constexpr float magnitude(float factor) { return greater(factor, -factor); }

  std::array<float, 3>
      limits_{};  ///< On count x factors, for each shared sample, by the class of the pair's cell.
  float samples_;
  float least_shared_;
  float most_missing_;
  ScreenTerms rows_;
  ScreenTerms columns_;
};

}  // namespace komet::detail
