#include <algorithm>

#include <fmt/format.h>

#include <komet/core/error.hpp>
#include <komet/lattice/detail/domain.hpp>

namespace komet::detail::lattice {
namespace {

bool fits(const Coordinates& grid, const Coordinates& extents) {
  return grid[0] == 1 && std::ranges::equal(grid, extents, [](Index ranks, Index extent) {
           return ranks >= 1 && ranks <= extent;
         });
}

/// The sites that the busiest rank computes and receives.
Index cost_of(const Coordinates& grid, const Coordinates& extents) {
  Box part;
  std::ranges::transform(extents, grid, part.size.begin(), divide_up);
  Index cost = part.volume();
  for (int axis = 0; axis < axes; ++axis) {
    if (grid[axis] > 1) cost += 2 * part.volume() / part.size[axis];
  }
  return cost;
}

Coordinates choose_grid(Index ranks, const Coordinates& extents) {
  std::optional<Coordinates> best;
  for (Index y = 1; y <= ranks; ++y) {
    for (Index z = 1; y * z <= ranks; ++z) {
      const Coordinates grid{1, y, z, ranks / (y * z)};
      if (ranks % (y * z) != 0 || !fits(grid, extents)) continue;
      if (!best || cost_of(grid, extents) < cost_of(*best, extents)) best = grid;
    }
  }
  if (best) return *best;
  throw UsageError(fmt::format(
      "{} ranks cannot share a {} lattice; use a product of three numbers that are at most its Y, Z and T",
      ranks, name_of(extents)));
}

}  // namespace

Domain::Domain(Ranks& ranks, const Coordinates& extents, const std::optional<Coordinates>& grid)
    : ranks_(&ranks), whole_{.size = extents} {
  if (!std::ranges::all_of(extents, is_valid_extent)) {
    throw UsageError(fmt::format("the lattice {} needs extents that are even, from 2 to {}", name_of(extents),
                                 largest_extent));
  }
  grid_.size = grid ? *grid : choose_grid(ranks.size(), extents);
  if (!fits(grid_.size, extents) || grid_.volume() != ranks.size()) {
    throw UsageError(fmt::format(
        "the grid {},{},{} does not fit: its product must be the number of ranks, {}, and its parts at most "
        "the Y, Z and T of the {} lattice",
        grid_.size[1], grid_.size[2], grid_.size[3], ranks.size(), name_of(extents)));
  }
  const Coordinates place = grid_.site(ranks.rank());
  for (int axis = 0; axis < axes; ++axis) {
    const Range share = share_of({0, extents[axis]}, grid_.size[axis], place[axis]);
    own_.first[axis] = share.begin;
    own_.size[axis] = share.size();
  }
}

int Domain::neighbour_rank(int axis, int step) const {
  Coordinates place = grid_.site(ranks_->rank());
  place[axis] = (place[axis] + step + grid()[axis]) % grid()[axis];
  return static_cast<int>(grid_.number_of(place));
}

}  // namespace komet::detail::lattice
