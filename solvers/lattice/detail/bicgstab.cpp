#include <cmath>

#include <komet/lattice/detail/bicgstab.hpp>
#include <komet/lattice/detail/noise.hpp>

namespace komet::detail::lattice {

Bicgstab::Bicgstab(Engine& engine, double kappa)
    : engine_(engine), kappa_(kappa), odd_(engine.make_field(Parity::odd)) {
  for (Field* field : {&r_, &p_, &v_, &t_, &shadow_}) *field = engine.make_field(Parity::even);
}

Products Bicgstab::apply(const Field& out, const Field& in) {
  engine_.hop(odd_, in);
  return engine_.hop_and_measure(out, in, -kappa_ * kappa_, odd_, shadow_);
}

/// Whether a vector is orthogonal to the shadow but for rounding, or is no number.
bool Bicgstab::is_lost(Complex shadow_product, double norm_squared) const {
  return !(std::abs(shadow_product) > 1e-14 * std::sqrt(shadow_squared_) * std::sqrt(norm_squared));
}

void Bicgstab::restart(const Field& x, const Field& b, std::optional<std::uint64_t> seed) {
  apply(v_, x);
  for (const Field& field : {r_, p_}) engine_.add(field, b, -1, v_);
  if (seed) {
    const Box& whole = engine_.stencil().domain().whole();
    engine_.fill(shadow_,
                 [&](const Coordinates& site) { return random_spinor(*seed, whole.number_of(site)); });
  } else {
    engine_.add(shadow_, b, -1, v_);
  }
  residual_squared_ = engine_.norm_squared(r_);
  shadow_squared_ = seed ? engine_.norm_squared(shadow_) : residual_squared_;
  rho_.reset();
}

bool Bicgstab::step(const Field& x) {
  const Products first = apply(v_, p_);
  if (is_lost(first.shadow_out, first.out_out)) return false;
  const Complex rho = rho_.value_or(first.shadow_centre);
  const Complex alpha = rho / first.shadow_out;
  engine_.add(r_, r_, -alpha, v_);

  const Products second = apply(t_, r_);
  const Complex omega = second.out_out > 0 ? second.out_centre / second.out_out : 0;
  // Knowing the next rho before the next residual lets one pass update x, r and p.
  rho_ = second.shadow_centre - omega * second.shadow_out;
  const bool can_go_on = rho != 0.0 && omega != 0.0;
  const Complex beta = can_go_on ? *rho_ / rho * (alpha / omega) : 0;
  residual_squared_ = engine_.advance({x, r_, p_, v_, t_, alpha, omega, beta});
  return can_go_on && !is_lost(*rho_, residual_squared_);
}

}  // namespace komet::detail::lattice
