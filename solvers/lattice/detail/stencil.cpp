#include <algorithm>
#include <numeric>

#include <fmt/format.h>

#include <komet/core/error.hpp>
#include <komet/lattice/detail/stencil.hpp>

namespace komet::detail::lattice {
namespace {

constexpr Index number_mask = (Index{1} << 30) - 1;

/// Time runs fastest among tiles of so many rows, so that a spinor is still in the cache at its last use.
constexpr Index tile_y = 24;
constexpr Index tile_z = 6;

bool needs_halo(const Domain& domain, const Coordinates& site) {
  for (int direction = 0; direction < directions; ++direction) {
    const Coordinates next = moved(site, axis_of(direction), step_of(direction));
    if (!domain.own().holds(domain.wrapped_within_rank(next))) return true;
  }
  return false;
}

Box layer_of(Box box, int axis, Index place) {
  box.first[axis] = place;
  box.size[axis] = 1;
  return box;
}

}  // namespace

Stencil::Stencil(const Domain& domain) : domain_(domain) {
  const Box& own = domain.own();
  for (int direction = 0; direction < directions; ++direction) {
    const int axis = axis_of(direction);
    face_starts_[direction + 1] =
        face_starts_[direction] + (domain.is_split(axis) ? sites() / own.size[axis] : 0);
  }
  if (std::max(sites(), halo_sites()) > number_mask) {
    throw Error(fmt::format("a rank cannot number its {} sites; use more ranks", name_of(own.size)));
  }

  std::vector<std::array<Index, 3>> keys(own.rows());
  for (Index row = 0; row < own.rows(); ++row) {
    const Coordinates start = own.row_start(row);
    const bool is_boundary = needs_halo(domain, start);
    keys[row] = {is_boundary ? 1 : 0, (start[2] - own.first[2]) / tile_z, (start[1] - own.first[1]) / tile_y};
    if (!is_boundary) interior_sites_ += row_sites();
  }
  rows_.resize(own.rows());
  std::iota(rows_.begin(), rows_.end(), 0);
  std::ranges::stable_sort(rows_, {}, [&](Index row) { return keys[row]; });
  row_places_.resize(own.rows());
  for (Index place = 0; place < own.rows(); ++place) row_places_[rows_[place]] = place;
}

Coordinates Stencil::site(Parity parity, Index number) const {
  const Coordinates start = domain_.own().row_start(rows_[number / row_sites()]);
  const Index first_x = (start[1] + start[2] + start[3] + static_cast<Index>(parity)) % 2;
  return moved(start, 0, first_x + 2 * (number % row_sites()));
}

Index Stencil::number_of(const Coordinates& site) const {
  return row_places_[domain_.own().number_of(site) / domain_.extents()[0]] * row_sites() + site[0] / 2;
}

Neighbour Stencil::neighbour(const Coordinates& site, int direction) const {
  const int axis = axis_of(direction);
  const Coordinates step = moved(site, axis, step_of(direction));
  const Coordinates next = domain_.wrapped_within_rank(step);
  const bool in_halo = !domain_.own().holds(next);
  const Index number =
      in_halo ? face(direction).begin + layer_of(domain_.own(), axis, site[axis]).number_of(site) / 2
              : number_of(next);
  return {.in_halo = in_halo,
          .across_time = axis == time_axis && !domain_.whole().holds(step),
          .number = static_cast<std::uint32_t>(number & number_mask)};
}

Index Stencil::halo_source(int direction, Index place) const {
  const Box& own = domain_.own();
  const int axis = axis_of(direction);
  const Box layer = layer_of(own, axis, own.first[axis] + (step_of(direction) > 0 ? 0 : own.size[axis] - 1));
  return number_of(layer.site(2 * place));
}

}  // namespace komet::detail::lattice
