#pragma once

#include <cstdint>
#include <functional>
#include <memory>
#include <vector>

#include <komet/core/layout.hpp>
#include <komet/lattice/detail/gauge_field.hpp>
#include <komet/lattice/detail/stencil.hpp>

namespace komet::detail::lattice {

using komet::lattice::Precision;

/// The layout that suits the execution space.
Layout default_layout();

struct EngineSettings {
  Layout layout = default_layout();
  Precision precision = Precision::twofold;
  int link_rows = 3;  ///< With 2, the third is rebuilt at each use.
  bool antiperiodic_time = false;
  bool overlap = true;  ///< Halos travel while the interior is computed.
};

/// A handle to the spinors on a rank's sites of one parity. Only the engine that made it can use it.
struct Field {
  std::shared_ptr<void> memory;
  Parity parity = Parity::even;
};

/// Inner products over all ranks; the first field that each names is conjugated.
struct Products {
  Complex shadow_out;
  Complex shadow_centre;
  Complex out_centre;
  double out_out = 0;
};

/// The end of a BiCGStab iteration: x += alpha p + omega r; r -= omega t; p = r + beta (p - omega v).
struct Advance {
  Field x, r, p, v, t;
  Complex alpha, omega, beta;
};

/// The hopping term H and the vector updates, on fields that stay in the execution space. It hides the
/// layout, the precision and the form of the links, so that all else is compiled once, and without Kokkos.
/// Hops, and whatever returns a sum, are collective.
class Engine {
 public:
  virtual ~Engine() = default;

  [[nodiscard]] virtual const Stencil& stencil() const = 0;

  /// All zero.
  [[nodiscard]] virtual Field make_field(Parity parity) = 0;
  virtual void clear(const Field& field) = 0;

  /// `spinor_at` is called on several threads.
  virtual void fill(const Field& field, const std::function<Spinor(const Coordinates&)>& spinor_at) = 0;

  /// Shows `see` each of this rank's sites, one after another.
  virtual void visit(const Field& field,
                     const std::function<void(const Coordinates&, const Spinor&)>& see) = 0;

  /// out = H in
  virtual void hop(const Field& out, const Field& in) = 0;

  /// out = centre + scale H in
  virtual void hop_onto(const Field& out, const Field& centre, double scale, const Field& in) = 0;

  /// The same, with the products that BiCGStab needs taken in the same pass.
  virtual Products hop_and_measure(const Field& out, const Field& centre, double scale, const Field& in,
                                   const Field& shadow) = 0;

  /// out = x + scale y, where `out` may be either.
  virtual void add(const Field& out, const Field& x, Complex scale, const Field& y) = 0;

  virtual double norm_squared(const Field& field) = 0;

  /// Returns the new |r|^2.
  virtual double advance(const Advance& step) = 0;

  /// Waits for all queued work.
  virtual void finish() = 0;
};

/// Collective. It copies the links. Throws `Error` if two rows are asked for and they do not imply the third.
std::unique_ptr<Engine> make_engine(const GaugeField& gauge, const EngineSettings& settings);

}  // namespace komet::detail::lattice
