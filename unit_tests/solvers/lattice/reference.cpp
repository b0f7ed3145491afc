#include "reference.hpp"

#include <cmath>
#include <memory>

#include <komet/lattice/detail/noise.hpp>

namespace komet::detail::lattice::test {
namespace {

constexpr Complex i{0, 1};
constexpr Complex minus_i{0, -1};

/// DeGrand and Rossi's.
constexpr Complex gammas[axes][spins][spins] = {
    {{0, 0, 0, i}, {0, 0, i, 0}, {0, minus_i, 0, 0}, {minus_i, 0, 0, 0}},
    {{0, 0, 0, -1}, {0, 0, 1, 0}, {0, 1, 0, 0}, {-1, 0, 0, 0}},
    {{0, 0, i, 0}, {0, 0, 0, minus_i}, {minus_i, 0, 0, 0}, {0, i, 0, 0}},
    {{0, 0, 1, 0}, {0, 0, 0, 1}, {1, 0, 0, 0}, {0, 1, 0, 0}}};

/// sum += scale (1 + sign gamma) term
void add_projection(Spinor& sum, double scale, double sign, int axis, const Spinor& term) {
  for (int spin = 0; spin < spins; ++spin) {
    for (int from = 0; from < spins; ++from) {
      const Complex entry = (spin == from ? 1.0 : 0.0) + sign * gammas[axis][spin][from];
      for (int colour = 0; colour < colours; ++colour)
        sum[spin][colour] += scale * entry * term[from][colour];
    }
  }
}

/// `values` go by the number of the site.
Spinors tabulated(const Box& whole, std::vector<Spinor> values) {
  return [whole, kept = std::make_shared<std::vector<Spinor>>(std::move(values))](const Coordinates& site) {
    return (*kept)[whole.number_of(site)];
  };
}

}  // namespace

std::vector<Domain> on_every_grid(const Coordinates& extents) {
  const Box grids{.first = {1, 1, 1, 1}, .size = {1, extents[1], extents[2], extents[3]}};
  std::vector<Domain> domains;
  for (Index number = 0; number < grids.volume(); ++number) {
    const Coordinates grid = grids.site(number);
    if (Box{.size = grid}.volume() == world().size()) domains.emplace_back(world().ranks(), extents, grid);
  }
  return domains;
}

Links random_links(const Domain& domain, std::uint64_t seed) {
  return [whole = domain.whole(), seed](const Coordinates& site, int axis) {
    return random_link(seed, axes * whole.number_of(site) + axis);
  };
}

Spinors random_spinors(const Domain& domain, std::uint64_t seed) {
  return [whole = domain.whole(), seed](const Coordinates& site) {
    return random_spinor(seed, whole.number_of(site));
  };
}

Link adjoint(const Link& link) {
  Link result;
  for (int row = 0; row < colours; ++row) {
    for (int column = 0; column < colours; ++column) result[row][column] = std::conj(link[column][row]);
  }
  return result;
}

Spinor times(const Link& link, Spinor spinor) {
  for (ColourVector& vector : spinor) {
    const ColourVector old = vector;
    for (int row = 0; row < colours; ++row) {
      vector[row] = link[row][0] * old[0] + link[row][1] * old[1] + link[row][2] * old[2];
    }
  }
  return spinor;
}

Spinor times_gamma5(Spinor spinor) {
  for (const int spin : {2, 3}) {
    for (Complex& entry : spinor[spin]) entry = -entry;
  }
  return spinor;
}

Spinors wilson(const Domain& domain, const Links& links, double kappa, bool antiperiodic, const Spinors& in) {
  std::vector<Spinor> out(domain.whole().volume());
  for (Index number = 0; number < std::ssize(out); ++number) {
    const Coordinates site = domain.whole().site(number);
    out[number] = in(site);
    for (int axis = 0; axis < axes; ++axis) {
      for (const int step : {1, -1}) {
        Coordinates next = site;
        next[axis] = (site[axis] + step + domain.extents()[axis]) % domain.extents()[axis];
        const bool flips = antiperiodic && axis == time_axis && next[axis] != site[axis] + step;
        const Link link = step == 1 ? links(site, axis) : adjoint(links(next, axis));
        add_projection(out[number], flips ? kappa : -kappa, -step, axis, times(link, in(next)));
      }
    }
  }
  return tabulated(domain.whole(), std::move(out));
}

Fermion fermion_of(Engine& engine, const Spinors& spinors) {
  Fermion fermion(engine);
  engine.fill(fermion.even, spinors);
  engine.fill(fermion.odd, spinors);
  return fermion;
}

Spinors gathered(Engine& engine, const Fermion& fermion) {
  const Domain& domain = engine.stencil().domain();
  std::vector<Spinor> all(domain.whole().volume());
  for (const Field& half : {fermion.even, fermion.odd}) {
    engine.visit(half, [&](const Coordinates& site, const Spinor& spinor) {
      all[domain.whole().number_of(site)] = spinor;
    });
  }
  domain.ranks().reduce(std::span(reinterpret_cast<double*>(all.data()), all.size() * 2 * spins * colours),
                        Reduction::sum);
  return tabulated(domain.whole(), std::move(all));
}

Complex inner_product(const Domain& domain, const Spinors& a, const Spinors& b) {
  Complex sum = 0;
  for (Index number = 0; number < domain.whole().volume(); ++number) {
    const Spinor left = a(domain.whole().site(number));
    const Spinor right = b(domain.whole().site(number));
    for (int spin = 0; spin < spins; ++spin) sum += dot(left[spin], right[spin]);
  }
  return sum;
}

double distance(const Domain& domain, const Spinors& found, const Spinors& expected) {
  const Spinors error = [&](const Coordinates& site) {
    Spinor difference = found(site);
    const Spinor right = expected(site);
    for (int entry = 0; entry < spins * colours; ++entry) {
      difference[entry / colours][entry % colours] -= right[entry / colours][entry % colours];
    }
    return difference;
  };
  return std::sqrt(inner_product(domain, error, error).real() /
                   inner_product(domain, expected, expected).real());
}

}  // namespace komet::detail::lattice::test
