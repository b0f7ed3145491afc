#pragma once

#include <functional>
#include <vector>

#include <komet/lattice/detail/solver.hpp>

namespace komet::detail::lattice {

/// A source's weight at each site.
using Profile = std::function<double(const Coordinates&)>;

inline double point_at_origin(const Coordinates& site) { return site == Coordinates{} ? 1 : 0; }

/// Sets `source` to `profile` in one spin and colour, and to zero in the others.
void set_source(Engine& engine, const Fermion& source, const Profile& profile, int spin, int colour);

struct Pion {
  std::vector<double> correlator;  ///< By time.
  Convergence convergence;         ///< The twelve solves' total counts, and their largest residual.
};

/// The sum of |M^-1 source|^2 over each time slice and all 12 x 12 components. Collective.
Pion pion(Solver& solver, const Profile& profile = point_at_origin);

}  // namespace komet::detail::lattice
