#include <algorithm>

#include <komet/lattice/detail/pion.hpp>

namespace komet::detail::lattice {

void set_source(Engine& engine, const Fermion& source, const Profile& profile, int spin, int colour) {
  for (const Field& half : {source.even, source.odd}) {
    engine.fill(half, [&](const Coordinates& site) {
      Spinor spinor{};
      spinor[spin][colour] = profile(site);
      return spinor;
    });
  }
}

Pion pion(Solver& solver, const Profile& profile) {
  Engine& engine = solver.engine();
  const Domain& domain = engine.stencil().domain();
  const Fermion source(engine);
  const Fermion solution(engine);
  Pion result{std::vector<double>(domain.extents()[time_axis]), {}};
  const auto add_site = [&](const Coordinates& site, const Spinor& spinor) {
    double square = 0;
    for (const ColourVector& vector : spinor) square += dot(vector, vector).real();
    result.correlator[site[time_axis]] += square;
  };
  for (int component = 0; component < spins * colours; ++component) {
    set_source(engine, source, profile, component / colours, component % colours);
    const Convergence reached = solver.solve(solution, source);
    result.convergence.iterations += reached.iterations;
    result.convergence.restarts += reached.restarts;
    result.convergence.residual = std::max(result.convergence.residual, reached.residual);
    engine.visit(solution.even, add_site);
    engine.visit(solution.odd, add_site);
  }
  domain.ranks().reduce(std::span(result.correlator), Reduction::sum);
  return result;
}

}  // namespace komet::detail::lattice
