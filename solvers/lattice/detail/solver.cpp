#include <algorithm>
#include <cmath>
#include <limits>

#include <fmt/format.h>

#include <komet/core/error.hpp>
#include <komet/lattice/detail/solver.hpp>

namespace komet::detail::lattice {
namespace {

/// So many restarts in a row that gain next to nothing end a solve.
constexpr int most_stalls = 3;

[[noreturn]] void give_up(const Convergence& reached, const Stopping& stopping) {
  const char* advice = "it has stopped falling, so raise --tolerance, or use double precision";
  if (reached.iterations >= stopping.most_iterations) advice = "raise --max-iterations, or lower --kappa";
  if (!(reached.residual < 1)) advice = "the matrix may be singular at this --kappa";
  throw Error(fmt::format(
      "BiCGStab did not converge: after {} iterations and {} restarts the residual is {:.2e}, not {}; {}",
      reached.iterations, reached.restarts, reached.residual, stopping.tolerance, advice));
}

}  // namespace

Solver::Solver(Engine& engine, double kappa, const Stopping& stopping)
    : engine_(engine), kappa_(kappa), stopping_(stopping), iteration_(engine, kappa), scratch_(engine) {}

void Solver::apply(const Fermion& out, const Fermion& in) {
  engine_.hop_onto(out.even, in.even, -kappa_, in.odd);
  engine_.hop_onto(out.odd, in.odd, -kappa_, in.even);
}

double Solver::norm(const Fermion& fermion) {
  const double even = engine_.norm_squared(fermion.even);
  return std::sqrt(even + engine_.norm_squared(fermion.odd));
}

double Solver::residual_norm(const Fermion& x, const Fermion& b) {
  apply(scratch_, x);
  engine_.add(scratch_.even, b.even, -1, scratch_.even);
  engine_.add(scratch_.odd, b.odd, -1, scratch_.odd);
  return norm(scratch_);
}

Convergence Solver::solve(const Fermion& x, const Fermion& b) {
  engine_.clear(x.even);
  engine_.clear(x.odd);
  const double source_norm = norm(b);
  if (source_norm == 0) return {};

  double best = std::numeric_limits<double>::infinity();
  int stalls = 0;
  std::optional<std::uint64_t> shadow_seed;
  for (Convergence reached;; ++reached.restarts) {
    engine_.hop_onto(scratch_.even, b.even, kappa_, b.odd);
    iteration_.restart(x.even, scratch_.even, shadow_seed);
    // A restart aims lower, to leave room for the rounding that made it necessary.
    const double goal = stopping_.tolerance * source_norm / (reached.restarts == 0 ? 1 : 2);
    const auto falls_short = [&] { return iteration_.residual_squared() > goal * goal; };
    bool is_sound = true;
    for (; is_sound && falls_short() && reached.iterations < stopping_.most_iterations;
         ++reached.iterations) {
      is_sound = iteration_.step(x.even);
    }

    engine_.hop_onto(x.odd, b.odd, kappa_, x.even);
    reached.residual = residual_norm(x, b) / source_norm;
    if (reached.residual <= stopping_.tolerance) return reached;

    stalls = reached.residual < 0.9 * best ? 0 : stalls + 1;
    best = std::min(best, reached.residual);
    if (stalls == most_stalls || reached.iterations >= stopping_.most_iterations) give_up(reached, stopping_);
    // The residual as its own shadow could break down in the same way again.
    shadow_seed.reset();
    if (!is_sound && falls_short()) shadow_seed = reached.restarts;
  }
}

}  // namespace komet::detail::lattice
