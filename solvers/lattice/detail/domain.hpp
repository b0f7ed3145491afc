#pragma once

#include <array>
#include <optional>
#include <string>

#include <komet/comm/detail/ranks.hpp>
#include <komet/core/index.hpp>
#include <komet/lattice/lattice.hpp>

namespace komet::detail::lattice {

inline constexpr int axes = 4;
inline constexpr int time_axis = 3;

using komet::lattice::Coordinates;
using komet::lattice::largest_extent;
using komet::lattice::name_of;

constexpr Coordinates moved(Coordinates site, int axis, Index steps) {
  site[axis] += steps;
  return site;
}

/// A block of sites, numbered with X fastest and T slowest.
struct Box {
  Coordinates first{};
  Coordinates size{};

  [[nodiscard]] constexpr Index volume() const { return size[0] * size[1] * size[2] * size[3]; }

  [[nodiscard]] constexpr bool holds(const Coordinates& site) const {
    for (int axis = 0; axis < axes; ++axis) {
      if (site[axis] < first[axis] || site[axis] >= first[axis] + size[axis]) return false;
    }
    return true;
  }

  [[nodiscard]] constexpr Index number_of(const Coordinates& site) const {
    Index number = 0;
    for (int axis = axes - 1; axis >= 0; --axis) number = number * size[axis] + site[axis] - first[axis];
    return number;
  }

  [[nodiscard]] constexpr Coordinates site(Index number) const {
    Coordinates result = first;
    for (int axis = 0; axis < axes; number /= size[axis++]) result[axis] += number % size[axis];
    return result;
  }

  /// A row is a line of sites along X.
  [[nodiscard]] constexpr Index rows() const { return volume() / size[0]; }
  [[nodiscard]] constexpr Coordinates row_start(Index row) const { return site(row * size[0]); }
};

constexpr bool is_valid_extent(Index extent) {
  return extent >= 2 && extent <= largest_extent && extent % 2 == 0;
}

/// A periodic lattice, and this rank's part of it. X is never split, so that rows stay whole.
class Domain {
 public:
  /// `grid` gives the ranks along each axis; by default, the one with the smallest halos. `ranks` must
  /// outlive this and its copies. Throws `UsageError` if the sizes do not fit together.
  Domain(Ranks& ranks, const Coordinates& extents, const std::optional<Coordinates>& grid = {});

  [[nodiscard]] Ranks& ranks() const { return *ranks_; }
  [[nodiscard]] const Coordinates& extents() const { return whole_.size; }
  [[nodiscard]] const Coordinates& grid() const { return grid_.size; }
  [[nodiscard]] const Box& whole() const { return whole_; }
  [[nodiscard]] const Box& own() const { return own_; }
  [[nodiscard]] bool is_split(int axis) const { return grid()[axis] > 1; }

  /// `step` is 1 or -1.
  [[nodiscard]] int neighbour_rank(int axis, int step) const;

  /// Brings back a site that is at most one period outside the lattice.
  [[nodiscard]] Coordinates wrapped(Coordinates site) const {
    for (int axis = 0; axis < axes; ++axis) site[axis] = wrapped(site[axis], axis);
    return site;
  }

  /// The same along the axes that are not split; along the others, such a site lies in a halo.
  [[nodiscard]] Coordinates wrapped_within_rank(Coordinates site) const {
    for (int axis = 0; axis < axes; ++axis) {
      if (!is_split(axis)) site[axis] = wrapped(site[axis], axis);
    }
    return site;
  }

 private:
  [[nodiscard]] Index wrapped(Index place, int axis) const {
    const Index extent = extents()[axis];
    if (place < 0) return place + extent;
    return place < extent ? place : place - extent;
  }

  Ranks* ranks_;
  Box whole_;
  Box grid_;
  Box own_;
};

}  // namespace komet::detail::lattice
