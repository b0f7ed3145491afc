#pragma once

// The classes of distance, in each of which the false discovery rate holds. Linked neighbours make the cut of
// `near` lenient, and would loosen that of `between`. So a pair whose distance is unknown is `far`, unless it
// is known to join two chromosomes.

#include <vector>

#include <komet/analysis/detail/tally.hpp>
#include <komet/comm/detail/ranks.hpp>
#include <komet/io/detail/prepare/places.hpp>

namespace komet::detail {

/// Where the classes take the vectors to lie.
struct ClassSpots {
  std::vector<Spot> spots;  ///< Each has a position, unless it has no chromosome.
  Index in_doubt = 0;       ///< The vectors that have pairs of unknown distance.
  bool is_literal = true;   ///< Whether the classes are those of the labels as they are written.
};

ClassSpots spots_for_classes(Atlas atlas);

/// Cuts with the places and edges of the labels, if those give any vector a chromosome.
Cuts cuts_by_distance(const Labels& labels);

/// Those of rank 0's labels. Collective.
Cuts cuts_by_distance(const Labels& labels, Index vectors, Ranks& ranks);

/// How many pairs or triples of these places the selection's least distance and window leave.
long double count_left(int way, std::vector<Index> places, const Selection& selection);

/// About how many of each class they leave, and 0 only if none.
ByDistance<double> count_by_distance(int way, Index vectors, const Cuts& cuts, const Selection& selection);

}  // namespace komet::detail
