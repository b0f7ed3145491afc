#pragma once

#include <komet/lattice/detail/bicgstab.hpp>

namespace komet::detail::lattice {

/// A spinor on every site.
struct Fermion {
  explicit Fermion(Engine& engine)
      : even(engine.make_field(Parity::even)), odd(engine.make_field(Parity::odd)) {}

  Field even;
  Field odd;
};

struct Stopping {
  double tolerance = 1e-12;  ///< For |b - M x| / |b|.
  Index most_iterations = 10000;
};

struct Convergence {
  Index iterations = 0;
  Index restarts = 0;
  double residual = 0;  ///< |b - M x| / |b|, computed afresh on all sites.
};

/// The Wilson-Dirac matrix M = 1 - kappa H, and its inverse by even-odd preconditioning. Collective.
class Solver {
 public:
  Solver(Engine& engine, double kappa, const Stopping& stopping = {});

  [[nodiscard]] Engine& engine() const { return engine_; }

  /// out = M in
  void apply(const Fermion& out, const Fermion& in);

  /// Solves M x = b. Throws an `Error` that says how far it got, if that is short of the tolerance.
  Convergence solve(const Fermion& x, const Fermion& b);

 private:
  double norm(const Fermion& fermion);
  double residual_norm(const Fermion& x, const Fermion& b);

  Engine& engine_;
  double kappa_;
  Stopping stopping_;
  Bicgstab iteration_;
  Fermion scratch_;
};

}  // namespace komet::detail::lattice
