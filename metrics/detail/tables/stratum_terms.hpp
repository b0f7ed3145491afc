#pragma once

#include <cstdint>
#include <span>

#include <komet/metrics/detail/kernels/simd/panel_product.hpp>
#include <komet/metrics/detail/tables/score_formula.hpp>

namespace komet::detail {

/// What the score needs of each vector alone. The terms that have an entry for each stratum are scaled so
/// that the sums over strata are dot products of two vectors' terms.
/// The vectors lie in panels.
struct StratumTerms {
  static constexpr Index panel = panel_vectors;

  Index strata = 0;
  int weights = 0;
  const float* data = nullptr;
  Index first = 0;  ///< The position in the block of vector 0.

  /// `mean_sign`.
  static constexpr Index centre = 0;
  /// Their product is the samples that a pair would share if calls went missing by chance within strata.
  static constexpr Index presence = 1;
  /// Their product is the mean under shuffling.
  [[nodiscard]] constexpr Index means(int weight) const {
    return presence + strata + weight * (2 * strata + 1);
  }
  /// Their product is the variance.
  [[nodiscard]] constexpr Index variances(int weight) const { return means(weight) + strata; }
  /// The length of `means`, which bounds the rounding of their product.
  [[nodiscard]] constexpr Index length(int weight) const { return variances(weight) + strata; }
  [[nodiscard]] constexpr Index count() const { return means(weights); }

  [[nodiscard]] constexpr Index offset(Index term, Index vector) const {
    const Index lane = (first + vector) & (panel - 1);
    return (first + vector - lane) * count() + term * panel + lane;
  }
  [[nodiscard]] constexpr const float* at(Index term, Index vector) const {
    return data + offset(term, vector);
  }
};

/// A vector's summary has so many counts for each stratum, one for each `Call`.
inline constexpr Index counts_per_stratum = 4;

/// Counts a vector's calls. `strata` has the stratum of each.
void count_by_stratum(const CallWord* calls, std::span<const int> strata, std::span<std::int32_t> counts);

/// Writes a vector's terms, `StratumTerms::panel` apart from `terms` on.
void write_stratum_terms(const StratumTerms& layout, const VectorSums& sums, const std::int32_t* counts,
                         float* terms);

}  // namespace komet::detail
