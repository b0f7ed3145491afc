#pragma once

#include <cstdint>
#include <optional>

#include <komet/lattice/detail/engine.hpp>

namespace komet::detail::lattice {

/// Van der Vorst's iteration on the even sites' system, (1 - kappa^2 H_eo H_oe) x = b. It takes four hops,
/// two other passes over memory and three global sums. All of it is collective.
class Bicgstab {
 public:
  /// For each even site: four hops of 1,320, two scaled sums, six complex updates, three inner products and
  /// two norms.
  static constexpr double flops_per_step = 4 * 1320 + 2 * 48 + 6 * 96 + 3 * 96 + 2 * 48;

  Bicgstab(Engine& engine, double kappa);

  /// Starts afresh from `x`. The shadow residual is the residual, or else noise from `seed`.
  void restart(const Field& x, const Field& b, std::optional<std::uint64_t> seed = {});

  /// Improves `x`. Returns false at a breakdown, after which only `restart` may follow.
  bool step(const Field& x);

  /// As the recurrence has it, which drifts from the truth.
  [[nodiscard]] double residual_squared() const { return residual_squared_; }

 private:
  Products apply(const Field& out, const Field& in);
  [[nodiscard]] bool is_lost(Complex shadow_product, double norm_squared) const;

  Engine& engine_;
  double kappa_;
  Field r_, p_, v_, t_, shadow_, odd_;
  std::optional<Complex> rho_;  ///< Unset before the first step.
  double shadow_squared_ = 0;
  double residual_squared_ = 0;
};

}  // namespace komet::detail::lattice
