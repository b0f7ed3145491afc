#include <algorithm>
#include <bit>
#include <cstdint>
#include <limits>

#include <komet/core/error.hpp>
#include <komet/io/detail/prepare/place_line.hpp>

namespace komet::detail {
namespace {

/// Of the known positions on a chromosome.
struct Bounds {
  Index least = std::numeric_limits<Index>::max();
  Index most = 0;

  [[nodiscard]] Index length() const { return std::max<Index>(most - least, 0); }
};

void check_fits(double end) {
  if (end > static_cast<double>(line_end)) {
    throw Error(
        "the positions and --min-distance or --window are too large to add up in 64 bits; give a smaller "
        "distance");
  }
}

/// The length of a stretch that holds any chromosome, and is no shorter than the gap.
Index stretch_length(const std::vector<Bounds>& chromosomes, Index gap) {
  Index length = std::max<Index>(gap, 2);
  for (const Bounds& bounds : chromosomes) length = std::max(length, bounds.length());
  check_fits(4 * static_cast<double>(length) * static_cast<double>(chromosomes.size()));
  return static_cast<Index>(std::bit_ceil(static_cast<std::uint64_t>(length)));
}

long double count_spaced_points(std::span<const Index> rising, Index least_distance, int way) {
  long double count = 0;
  Index before = 0;
  Index after = 0;
  for (const Index middle : rising) {
    while (middle - rising[before] >= least_distance) ++before;
    while (way == 3 && after < std::ssize(rising) && rising[after] - middle < least_distance) ++after;
    count += static_cast<long double>(before) *
             static_cast<long double>(way == 3 ? std::ssize(rising) - after : 1);
  }
  return count;
}

}  // namespace

std::vector<Index> lay_out(std::span<const Spot> spots, Index gap) {
  std::vector<Bounds> chromosomes;
  bool needs_stretches = false;
  for (const Spot& spot : spots) {
    if (!spot.has_chromosome()) continue;
    if (spot.chromosome >= std::ssize(chromosomes)) chromosomes.resize(spot.chromosome + 1);
    needs_stretches |= !spot.is_placed;
    if (!spot.is_placed) continue;
    Bounds& bounds = chromosomes[spot.chromosome];
    bounds = {std::min(bounds.least, spot.position), std::max(bounds.most, spot.position)};
  }

  // With stretches, every other one is a chromosome's, and the rest are the gaps.
  const Index stretch = needs_stretches ? stretch_length(chromosomes, gap) : 0;
  std::vector<Index> starts{0};
  for (const Bounds& bounds : chromosomes) {
    const Index length = needs_stretches ? stretch : bounds.length();
    const Index after = needs_stretches ? stretch : gap;
    check_fits(static_cast<double>(starts.back()) + static_cast<double>(length) + static_cast<double>(after));
    starts.push_back(starts.back() + length + after);
  }

  std::vector<Index> places(spots.size());
  std::ranges::transform(spots, places.begin(), [&](const Spot& spot) {
    if (!spot.has_chromosome()) return unknown_place;
    const Index start = starts[spot.chromosome];
    return spot.is_placed ? start + (spot.position - chromosomes[spot.chromosome].least)
                          : place_within(start, stretch);
  });
  return places;
}

long double count_spaced(std::span<const Index> places, Index least_distance, int way) {
  if (least_distance <= 0) {
    const auto all = static_cast<long double>(places.size());
    return all * (all - 1) / 2 * (way == 3 ? all - 2 : 3) / 3;
  }
  if (std::ranges::all_of(places, is_point)) {
    if (std::ranges::is_sorted(places)) return count_spaced_points(places, least_distance, way);
    std::vector<Index> rising(places.begin(), places.end());
    std::ranges::sort(rising);
    return count_spaced_points(rising, least_distance, way);
  }
  std::vector<Index> firsts;
  std::vector<Index> lasts;
  for (const Index place : places) {
    firsts.push_back(stretch_of(place).first);
    lasts.push_back(stretch_of(place).last);
  }
  std::ranges::sort(firsts);
  std::ranges::sort(lasts);
  long double count = 0;
  for (const Index place : places) {
    if (place == unknown_place) continue;
    const LineStretch middle = stretch_of(place);
    const Index before = std::ranges::upper_bound(lasts, middle.first - least_distance) - lasts.begin();
    const Index after = firsts.end() - std::ranges::lower_bound(firsts, middle.last + least_distance);
    count += static_cast<long double>(before) * static_cast<long double>(way == 3 ? after : 1);
  }
  return count;
}

}  // namespace komet::detail
