#pragma once

#include <komet/lattice/detail/roofs.hpp>

namespace komet::detail::lattice {

using komet::lattice::Rates;

/// Times the operator, BiCGStab and the roofs in turn, for about `seconds` in all and at least twice. As in
/// STREAM, each rate is the best seen. Collective.
Rates measure_rates(const GaugeField& gauge, const EngineSettings& settings, Roofs& roofs, double seconds);

}  // namespace komet::detail::lattice
