// Every rank runs every test.

#include <cmath>
#include <numbers>

#include <gmock/gmock.h>

#include <komet/core/error.hpp>
#include <komet/lattice/detail/pion.hpp>

#include "reference.hpp"

namespace komet::detail::lattice::test {
namespace {

using testing::HasSubstr;
using testing::ThrowsMessage;

TEST(Solving, SatisfiesTheWholeSystem) {
  const Domain domain(world().ranks(), {4, 4, 6, 6});
  const Links links = random_links(domain, 1);
  const Spinors source = random_spinors(domain, 2);
  for (const auto& [precision, tolerance] :
       {std::pair(Precision::twofold, 1e-12), std::pair(Precision::single, 1e-6)}) {
    const auto engine =
        make_engine(GaugeField(domain, links), {.precision = precision, .antiperiodic_time = true});
    const Fermion x(*engine);
    const Convergence reached = Solver(*engine, 0.14, {tolerance}).solve(x, fermion_of(*engine, source));
    const double residual = distance(domain, wilson(domain, links, 0.14, true, gathered(*engine, x)), source);
    EXPECT_LT(residual, 1.1 * tolerance);
    EXPECT_NEAR(reached.residual, residual, 0.1 * tolerance);
    EXPECT_LT(reached.iterations, 30);
  }
}

/// In momentum space M is a + i gamma.b, so its inverse is (a - i gamma.b) / (a^2 + b^2).
std::vector<double> free_pion(const Box& whole, double kappa, bool antiperiodic) {
  std::vector<double> correlator(whole.size[time_axis]);
  const Index slice = whole.volume() / whole.size[time_axis];
  for (Index time = 0; time < std::ssize(correlator); ++time) {
    for (Index spatial = 0; spatial < slice; ++spatial) {
      std::array<Complex, axes + 1> parts{};
      for (Index energy = 0; energy < std::ssize(correlator); ++energy) {
        const Coordinates mode = whole.site(energy * slice + spatial);
        std::array<double, axes + 1> terms{0, 0, 0, 0, 1};
        double momentum = 0;
        for (int axis = 0; axis < axes; ++axis) {
          const Index halves = 2 * mode[axis] + (antiperiodic && axis == time_axis ? 1 : 0);
          momentum = std::numbers::pi * static_cast<double>(halves) / static_cast<double>(whole.size[axis]);
          terms[axis] = 2 * kappa * std::sin(momentum);
          terms[axes] -= 2 * kappa * std::cos(momentum);
        }
        double square = 0;
        for (const double term : terms) square += term * term;
        const Complex wave = std::polar(1 / square, momentum * static_cast<double>(time));
        for (int part = 0; part <= axes; ++part) parts[part] += terms[part] * wave;
      }
      for (const Complex& part : parts) correlator[time] += std::norm(part);
    }
    correlator[time] *= spins * colours / static_cast<double>(whole.volume() * whole.size[time_axis]);
  }
  return correlator;
}

TEST(Solving, GivesTheFreeFieldOnUnequalExtents) {
  const Domain domain(world().ranks(), {6, 2, 4, 8});
  const auto engine = make_engine(unit_gauge(domain), {.link_rows = 2, .antiperiodic_time = true});
  Solver solver(*engine, 0.08);
  EXPECT_THAT(pion(solver).correlator,
              testing::Pointwise(testing::DoubleNear(1e-10), free_pion(domain.whole(), 0.08, true)));
}

TEST(Solving, RestartsAfterABreakdown) {
  // The source is the sum of two eigenvectors, on which the even system is -0.6 and 0.6.
  const Domain domain(world().ranks(), {4, 4, 4, 4});
  const auto engine = make_engine(unit_gauge(domain), {});
  const Fermion source(*engine);
  set_source(*engine, source, [](const Coordinates& site) { return site[0] % 2 == 0 ? 1.0 : 0.0; }, 0, 0);
  engine->clear(source.odd);
  const Convergence reached = Solver(*engine, std::sqrt(1.0 / 40)).solve(Fermion(*engine), source);
  EXPECT_GT(reached.restarts, 0);
  EXPECT_LE(reached.residual, 1e-12);
}

TEST(Solving, HandlesNoHoppingAndNoSource) {
  const Domain domain(world().ranks(), {2, 2, 2, 4});
  const auto engine = make_engine(random_gauge(domain, 3), {});
  const Spinors source = random_spinors(domain, 4);
  const Fermion x(*engine);
  EXPECT_EQ(Solver(*engine, 0).solve(x, fermion_of(*engine, source)).restarts, 0);
  EXPECT_LT(distance(domain, gathered(*engine, x), source), 1e-15);
  EXPECT_EQ(Solver(*engine, 0.1).solve(x, Fermion(*engine)).iterations, 0);
  EXPECT_EQ(engine->norm_squared(x.even), 0);
}

TEST(SolverFailure, SaysHowFarItGot) {
  const Domain domain(world().ranks(), {4, 4, 4, 4});
  const auto solving = [](const GaugeField& gauge, Precision precision, double kappa,
                          const Stopping& stopping) {
    return [=] {
      const auto engine = make_engine(gauge, {.precision = precision});
      Solver solver(*engine, kappa, stopping);
      pion(solver);
    };
  };
  EXPECT_THAT(
      solving(random_gauge(domain, 5), Precision::twofold, 0.12, {.most_iterations = 2}),
      ThrowsMessage<Error>(testing::ContainsRegex("after 2 iterations .* residual is .*e-0.*--max-it")));
  EXPECT_THAT(solving(random_gauge(domain, 5), Precision::single, 0.12, {}),
              ThrowsMessage<Error>(HasSubstr("stopped falling")));
  // The free field's constant mode makes M singular.
  EXPECT_THAT(solving(unit_gauge(domain), Precision::twofold, 0.125, {.most_iterations = 500}),
              ThrowsMessage<Error>(HasSubstr("did not converge")));
}

}  // namespace
}  // namespace komet::detail::lattice::test
