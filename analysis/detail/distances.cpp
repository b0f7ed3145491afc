#include <algorithm>
#include <functional>
#include <span>
#include <utility>

#include <fmt/format.h>

#include <komet/analysis/detail/distances.hpp>
#include <komet/core/error.hpp>
#include <komet/io/detail/prepare/place_line.hpp>

namespace komet::detail {
namespace {

/// The pairs that are near, and that the selection leaves.
long double count_near_pairs(const Cuts& cuts, const Selection& selection) {
  using Places = std::pair<Index, Index>;
  std::vector<Places> points;
  for (std::size_t vector = 0; vector < selection.places.size(); ++vector) {
    if (is_point(cuts.places[vector]) && is_point(selection.places[vector]))
      points.emplace_back(cuts.places[vector], selection.places[vector]);
  }
  std::ranges::sort(points);
  long double count = 0;
  auto far = points.begin();
  auto left = points.begin();
  for (auto one = points.begin(); one != points.end(); ++one) {
    while (far != points.end() && far->first - one->first < cuts.edges[0] &&
           far->second - one->second <= selection.window.value_or(2 * line_end)) {
      ++far;
    }
    left = std::max(left, one + 1);
    while (left != far && known_distance(one->second, left->second) < selection.least_distance) ++left;
    count += static_cast<long double>(far - left);
  }
  return count;
}

/// The pairs or triples that are not near, if `anywhere` of the vectors with no chromosome take part.
long double count_not_near(int way, const Cuts& cuts, long double anywhere) {
  const auto points = static_cast<long double>(std::ranges::count_if(cuts.places, is_point));
  const long double pairs = count_spaced(cuts.places, cuts.edges[0], 2);
  const long double both = anywhere * (anywhere - 1) / 2;
  if (way == 2) return pairs + anywhere * points + both;
  return count_spaced(cuts.places, cuts.edges[0], 3) + anywhere * pairs + both * points +
         both * (anywhere - 2) / 3;
}

}  // namespace

ClassSpots spots_for_classes(Atlas atlas) {
  ClassSpots result{.spots = std::move(atlas.spots), .is_literal = !atlas.joins_names};
  std::vector<Spot>& spots = result.spots;
  std::vector<Index> zeros(atlas.chromosomes);
  for (const Spot& spot : spots) {
    if (spot.has_chromosome() && spot.position == 0) ++zeros[spot.chromosome];
  }

  std::vector<Index> ends(atlas.chromosomes);
  const auto note_end = [&](const Spot& spot) {
    ends[spot.chromosome] = std::clamp(spot.position, ends[spot.chromosome], line_end);
  };
  const auto past_end = [&](const Spot& spot) { return ends[spot.chromosome] + near_bases + 1; };
  for (Spot& spot : spots) {
    // Simulations start each chromosome at 0. Where that stands for an unknown position, it is seldom alone.
    if (spot.has_chromosome() && spot.position == 0 && zeros[spot.chromosome] == 1) spot.is_placed = true;
    result.in_doubt += Index{!spot.is_placed || spot.may_be_autosome};
    if (spot.is_placed && !spot.may_be_autosome) note_end(spot);
  }
  result.is_literal = result.is_literal && result.in_doubt == 0;

  // What is in doubt goes past its chromosome's end, where it is far from the rest.
  for (Spot& spot : spots) {
    if (spot.is_placed && spot.may_be_autosome)
      spot.position = std::min(spot.position, line_end) + past_end(spot);
  }
  for (const Spot& spot : spots) {
    if (spot.is_placed) note_end(spot);
  }
  for (Spot& spot : spots) {
    if (spot.is_placed || !spot.has_chromosome()) continue;
    spot.position = past_end(spot);
    spot.is_placed = true;
    note_end(spot);
  }
  return result;
}

Cuts cuts_by_distance(const Labels& labels) {
  const std::vector<Spot> spots = spots_for_classes(Atlas(labels)).spots;
  if (std::ranges::none_of(spots, &Spot::is_placed)) return {};
  // No chromosome is as long as the gap between two.
  const auto [least, most] = std::ranges::minmax(spots, {}, &Spot::position);
  const double longest =
      std::min(static_cast<double>(most.position) - static_cast<double>(least.position), 0x1p61);
  const Index gap = near_bases + 1 + static_cast<Index>(longest);
  return {.places = lay_out(spots, gap), .edges = {near_bases + 1, gap}};
}

Cuts cuts_by_distance(const Labels& labels, Index vectors, Ranks& ranks) {
  Cuts cuts;
  ranks.together([&] {
    if (ranks.rank() == 0 && !labels.chromosomes.empty() && !labels.positions.empty()) {
      if (std::ssize(labels.chromosomes) != vectors || std::ssize(labels.positions) != vectors) {
        throw UsageError(fmt::format("the labels have {} positions for {} vectors; give those of the source",
                                     labels.positions.size(), vectors));
      }
      cuts = cuts_by_distance(labels);
    }
    ranks.broadcast(0, std::as_writable_bytes(std::span(cuts.edges)));
    if (cuts.edges[0] == 0) return;
    cuts.places.resize(vectors);
    ranks.broadcast(0, std::as_writable_bytes(std::span(cuts.places)));
  });
  return cuts;
}

long double count_left(int way, std::vector<Index> places, const Selection& selection) {
  if (!selection.window) return count_spaced(places, selection.least_distance, way);
  std::erase_if(places, std::not_fn(is_point));
  return count_spaced(places, selection.least_distance, way) -
         count_spaced(places, std::max(*selection.window + 1, selection.least_distance), way);
}

ByDistance<double> count_by_distance(int way, Index vectors, const Cuts& cuts, const Selection& selection) {
  const long double left = selection.places.empty() ? count_spaced(std::vector<Index>(vectors), 0, way)
                                                    : count_left(way, selection.places, selection);
  if (cuts.places.empty()) return {static_cast<double>(left), 0, 0};
  if (selection.window) {
    const long double near = count_near_pairs(cuts, selection);
    return {static_cast<double>(near), static_cast<double>(std::max<long double>(left - near, 0)), 0};
  }
  const Index anywhere =
      std::ranges::count(cuts.places, unknown_place) -
      (selection.least_distance > 0 ? std::ranges::count(selection.places, unknown_place) : 0);
  // A least distance takes the nearest first.
  const long double not_near = std::min(left, count_not_near(way, cuts, std::max<Index>(anywhere, 0)));
  const long double between = std::min(left, count_spaced(cuts.places, cuts.edges[1], way));
  // It also takes some that are far only by being in doubt, which the difference would charge to the near.
  const bool counts_near = left > 0 && selection.places.size() == cuts.places.size();
  const long double near = std::max(left - not_near, counts_near ? count_near_pairs(cuts, selection) : 0);
  return {static_cast<double>(near), static_cast<double>(not_near - between), static_cast<double>(between)};
}

}  // namespace komet::detail
