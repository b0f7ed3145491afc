#pragma once

// Lays the chromosomes end to end, so that one subtraction tells how far apart two vectors are.

#include <span>
#include <vector>

#include <komet/core/detail/place.hpp>
#include <komet/io/detail/prepare/places.hpp>

namespace komet::detail {

/// Each vector's place on one line, where chromosomes lie `gap` or more apart. A vector without a position
/// has its chromosome's stretch, and one without a chromosome `unknown_place`.
std::vector<Index> lay_out(std::span<const Spot> spots, Index gap);

/// How many sets of `way` (2 or 3) of these places are known to have no two nearer than `least_distance`.
long double count_spaced(std::span<const Index> places, Index least_distance, int way);

}  // namespace komet::detail
