#pragma once

#include <random>
#include <string_view>

#include "reference.hpp"

namespace komet::test {

using Random = std::mt19937_64;

/// Vectors written as text: 0 low, 1 middle, 2 high, and . missing.
Vectors<Call> spell(const std::vector<std::string_view>& lines);

/// Each vector has its own frequencies, and some are near or exact copies of the one before, or constant.
/// With `missing` above 0, a few are wholly missing.
Vectors<Call> random_calls(Random& random, Index vectors, Index samples, double missing,
                           bool with_middle = true);

/// Most are rare, as in sequencing, and some are near copies of the one before. Only some have missing calls.
Vectors<Call> rare_calls(Random& random, Index vectors, Index samples, double missing);

/// The first covariate follows the first vector, and so explains much of some variants.
Ld random_covariates(Random& random, const Vectors<Call>& vectors, int count);

/// With at least one case and one control.
Epistasis random_status(Random& random, Index samples, double cases, double unknown = 0);

/// Clusters of places, with repeats, and a few that are unknown.
std::vector<Index> random_places(Random& random, Index vectors, bool sorted);

/// Real values, or sparse counts, with near and exact copies and a few all-zero vectors.
template <class Real>
Vectors<Real> random_values(Random& random, Index vectors, Index samples, bool counts);

/// As a `BlockSource` delivers them.
std::vector<CallWord> flatten(const Vectors<Call>& vectors);
template <class Real>
std::vector<Real> flatten(const Vectors<Real>& vectors) {
  std::vector<Real> elements;
  for (const auto& vector : vectors) elements.insert(elements.end(), vector.begin(), vector.end());
  return elements;
}

}  // namespace komet::test
