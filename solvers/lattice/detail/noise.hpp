#pragma once

// Random values that depend on a seed and a number alone, and so not on the threads or ranks that draw them.

#include <cstdint>

#include <komet/core/index.hpp>
#include <komet/lattice/detail/su3.hpp>

namespace komet::detail::lattice {

/// Uniform on SU(3).
Link random_link(std::uint64_t seed, Index number);

/// Real and imaginary parts are uniform from -1 to 1.
Spinor random_spinor(std::uint64_t seed, Index number);

}  // namespace komet::detail::lattice
