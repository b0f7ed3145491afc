#pragma once

// What the kernels read of the links and the stencil, laid out in the execution space.

#include <komet/core/detail/host_tasks.hpp>
#include <komet/lattice/detail/gauge_field.hpp>
#include <komet/lattice/detail/kernels/link_pair.hpp>
#include <komet/lattice/detail/kernels/memory.hpp>
#include <komet/lattice/detail/kernels/pack_halo.hpp>
#include <komet/lattice/detail/stencil.hpp>

namespace komet::detail::lattice {

inline Index padded_sites(const Stencil& stencil) { return round_up(stencil.sites(), block_sites); }

template <class Real>
Quad<Real> quad_of(Complex a, Complex b) {
  return Quad<Real>{{static_cast<Real>(a.real()), static_cast<Real>(a.imag()), static_cast<Real>(b.real()),
                     static_cast<Real>(b.imag())}};
}

template <class Real>
Memory<Quad<Real>> link_table(const GaugeField& gauge, const Stencil& stencil, Parity parity, Shape shape) {
  const int rows = shape.words / link_quads(1);
  Memory<Quad<Real>> table("komet::lattice::links", shape.words * padded_sites(stencil));
  table.write([&](Quad<Real>* quads) {
    for_each_on_host("komet::lattice::lay_out_links", stencil.sites(), [&](Index number) {
      const Coordinates site = stencil.site(parity, number);
      for (int axis = 0; axis < axes; ++axis) {
        const Link& ahead = gauge.link(site, axis);
        const Link& behind = gauge.link(moved(site, axis, -1), axis);
        for (int entry = 0; entry < rows * colours; ++entry) {
          const int row = entry / colours;
          const int column = entry % colours;
          quads[shape(number, link_word(rows, axis, row, column))] =
              quad_of<Real>(ahead[row][column], behind[row][column]);
        }
      }
    });
  });
  return table;
}

inline Memory<Neighbour> neighbour_table(const Stencil& stencil, Parity parity, Shape shape) {
  Memory<Neighbour> table("komet::lattice::neighbours", shape.words * padded_sites(stencil));
  table.write([&](Neighbour* neighbours) {
    for_each_on_host("komet::lattice::find_neighbours", stencil.sites(), [&](Index number) {
      const Coordinates site = stencil.site(parity, number);
      for (int direction = 0; direction < directions; ++direction) {
        neighbours[shape(number, direction)] = stencil.neighbour(site, direction);
      }
    });
  });
  return table;
}

inline Memory<HaloSource> halo_source_table(const Stencil& stencil) {
  Memory<HaloSource> table("komet::lattice::halo_sources", stencil.halo_sites());
  table.write([&](HaloSource* sources) {
    for (int direction = 0; direction < directions; ++direction) {
      const Range face = stencil.face(direction);
      for (Index place = 0; place < face.size(); ++place) {
        sources[face.begin + place] = {static_cast<std::int32_t>(stencil.halo_source(direction, place)),
                                       direction};
      }
    }
  });
  return table;
}

}  // namespace komet::detail::lattice
