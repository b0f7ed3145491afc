#pragma once

// The operator from its definition, with whole gamma matrices, on fields that are functions of the site. Any
// rank can evaluate them anywhere.

#include <functional>
#include <vector>

#include <komet/comm/communicator.hpp>
#include <komet/lattice/detail/solver.hpp>

#include "support/world.hpp"

namespace komet::detail::lattice::test {

using komet::test::world;

using Links = std::function<Link(const Coordinates&, int)>;
using Spinors = std::function<Spinor(const Coordinates&)>;

/// The lattice on each grid that the ranks can form.
std::vector<Domain> on_every_grid(const Coordinates& extents);

Links random_links(const Domain& domain, std::uint64_t seed);
Spinors random_spinors(const Domain& domain, std::uint64_t seed);

Link adjoint(const Link& link);
Spinor times(const Link& link, Spinor spinor);
Spinor times_gamma5(Spinor spinor);

/// M in
Spinors wilson(const Domain& domain, const Links& links, double kappa, bool antiperiodic, const Spinors& in);

Fermion fermion_of(Engine& engine, const Spinors& spinors);

/// The whole of `fermion`, on every rank.
Spinors gathered(Engine& engine, const Fermion& fermion);

/// The first is conjugated.
Complex inner_product(const Domain& domain, const Spinors& a, const Spinors& b);

/// |found - expected| / |expected|
double distance(const Domain& domain, const Spinors& found, const Spinors& expected);

}  // namespace komet::detail::lattice::test
