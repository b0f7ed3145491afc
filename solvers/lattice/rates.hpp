#pragma once

#include <komet/lattice/roofs.hpp>

namespace komet::detail::lattice {

/// Each is for all ranks together, and for a second.
struct Rates {
  double hop_flops = 0;  ///< At the customary 1,320 a site.
  double hop_bytes = 0;  ///< Compulsory ones: eight links, a spinor read and a spinor written, a site.
  double solver_flops = 0;
  double triad_bytes = 0;
  double peak_flops = 0;

  /// How near the operator is to the lower of its two roofs.
  [[nodiscard]] double roof_share() const;
};

/// Times the operator, BiCGStab and the roofs in turn, for about `seconds` in all and at least twice. As in
/// STREAM, each rate is the best seen. Collective.
Rates measure_rates(const GaugeField& gauge, const EngineSettings& settings, Roofs& roofs, double seconds);

}  // namespace komet::detail::lattice
