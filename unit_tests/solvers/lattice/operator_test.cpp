// Every rank runs every test.

#include <cmath>

#include <fmt/format.h>
#include <gmock/gmock.h>

#include <komet/core/error.hpp>

#include "reference.hpp"

namespace komet::detail::lattice::test {
namespace {

constexpr double usual_kappa = 0.13;

Spinors applied(const Domain& domain, const Links& links, const EngineSettings& settings, const Spinors& in) {
  const auto engine = make_engine(GaugeField(domain, links), settings);
  const Fermion out(*engine);
  Solver(*engine, usual_kappa).apply(out, fermion_of(*engine, in));
  return gathered(*engine, out);
}

TEST(Operator, MatchesItsDefinitionInEveryFormOnEveryGrid) {
  // One has an interior on any grid, and more than one team and tile; on the other, neighbours coincide.
  for (const Coordinates& extents : {Coordinates{4, 6, 8, 6}, Coordinates{2, 2, 2, 4}}) {
    const std::vector<Domain> domains = on_every_grid(extents);
    const Links links = random_links(domains.at(0), 1);
    const Spinors in = random_spinors(domains[0], 2);
    const Spinors expected[] = {wilson(domains[0], links, usual_kappa, false, in),
                                wilson(domains[0], links, usual_kappa, true, in)};
    for (int run = 0; run < 8 * std::ssize(domains); ++run) {
      const Domain& domain = domains[run / 8];
      const EngineSettings settings{.layout = run % 2 == 0 ? Layout::aos : Layout::soa,
                                    .precision = run / 2 % 2 == 0 ? Precision::twofold : Precision::single,
                                    .link_rows = 2 + run / 4 % 2,
                                    .antiperiodic_time = run % 3 > 0,
                                    .overlap = run % 5 > 0};
      EXPECT_LT(distance(domain, applied(domain, links, settings, in), expected[settings.antiperiodic_time]),
                settings.precision == Precision::single ? 3e-7 : 1e-15)
          << fmt::format("{} on the grid {}, run {}", name_of(extents), name_of(domain.grid()), run);
    }
  }
}

TEST(Operator, MatchesItsDefinitionWhereSitesDoNotFillTheirBlocks) {
  // Eight ranks each have 27 sites of a parity, one of them in the interior. No fewer give an odd number.
  const Domain domain(world().ranks(), {2, 6, 6, 6});
  const Links links = random_links(domain, 12);
  const Spinors in = random_spinors(domain, 13);
  const Spinors expected = wilson(domain, links, usual_kappa, true, in);
  const double norm = std::sqrt(inner_product(domain, expected, expected).real());
  for (const Layout layout : {Layout::aos, Layout::soa}) {
    const auto engine = make_engine(
        GaugeField(domain, links),
        {.layout = layout, .precision = Precision::single, .link_rows = 2, .antiperiodic_time = true});
    EXPECT_EQ(engine->stencil().sites() % 2 == 1, world().size() == 8);
    const Fermion out(*engine);
    Solver(*engine, usual_kappa).apply(out, fermion_of(*engine, in));
    EXPECT_LT(distance(domain, gathered(*engine, out), expected), 3e-7);
    // This sum takes in the padding.
    const double even = engine->norm_squared(out.even);
    EXPECT_NEAR(std::sqrt(even + engine->norm_squared(out.odd)) / norm, 1, 1e-6);
  }
}

TEST(Operator, IsGamma5Hermitian) {
  const Domain domain(world().ranks(), {4, 2, 4, 6});
  const Links links = random_links(domain, 3);
  const Spinors x = random_spinors(domain, 4);
  const Spinors y = random_spinors(domain, 5);
  const EngineSettings settings{.antiperiodic_time = true};
  const auto gamma5 = [](const Spinors& in) -> Spinors {
    return [in](const Coordinates& site) { return times_gamma5(in(site)); };
  };
  const Complex left = inner_product(domain, x, gamma5(applied(domain, links, settings, gamma5(y))));
  const Complex right = inner_product(domain, applied(domain, links, settings, x), y);
  EXPECT_LT(std::abs(left - right), 1e-12 * std::abs(right));
}

TEST(Operator, IsGaugeCovariant) {
  const Domain domain(world().ranks(), {4, 4, 2, 6});
  const Links links = random_links(domain, 6);
  const Links rotations = random_links(domain, 7);
  const Links rotated_links = [&](const Coordinates& site, int axis) {
    const Coordinates next = domain.wrapped(moved(site, axis, 1));
    return product(product(rotations(site, 0), links(site, axis)), adjoint(rotations(next, 0)));
  };
  const auto rotated = [&](const Spinors& in) -> Spinors {
    return [&rotations, in](const Coordinates& site) { return times(rotations(site, 0), in(site)); };
  };
  const Spinors x = random_spinors(domain, 8);
  EXPECT_LT(distance(domain, applied(domain, rotated_links, {}, rotated(x)),
                     rotated(applied(domain, links, {}, x))),
            1e-14);
  EXPECT_NEAR(plaquette(GaugeField(domain, rotated_links)), plaquette(GaugeField(domain, links)), 1e-15);
}

TEST(Operator, MeasuresWhatItWrites) {
  const Domain domain(world().ranks(), {6, 6, 6, 8});
  const auto engine = make_engine(random_gauge(domain, 9), {});
  const Fermion in = fermion_of(*engine, random_spinors(domain, 10));
  const Spinors shadow = random_spinors(domain, 11);
  const Fermion out(*engine);
  Fermion centre(*engine);
  centre.even = in.even;
  const Products found =
      engine->hop_and_measure(out.even, in.even, 0.3, in.odd, fermion_of(*engine, shadow).even);
  const Spinors written = gathered(*engine, out);
  const Spinors added = gathered(*engine, centre);
  EXPECT_LT(std::abs(found.shadow_out - inner_product(domain, shadow, written)), 1e-9);
  EXPECT_LT(std::abs(found.shadow_centre - inner_product(domain, shadow, added)), 1e-9);
  EXPECT_LT(std::abs(found.out_centre - inner_product(domain, written, added)), 1e-9);
  EXPECT_NEAR(found.out_out, inner_product(domain, written, written).real(), 1e-9);
}

TEST(Operator, RefusesToCompressLinksOutsideSu3) {
  const Domain domain(world().ranks(), {2, 2, 2, 4});
  const GaugeField reflections(domain, [](const Coordinates& /*site*/, int /*axis*/) {
    return Link{{{1, 0, 0}, {0, 1, 0}, {0, 0, -1}}};
  });
  EXPECT_THAT([&] { make_engine(reflections, {.link_rows = 2}); },
              testing::ThrowsMessage<Error>(testing::HasSubstr("--links 18")));
}

}  // namespace
}  // namespace komet::detail::lattice::test
