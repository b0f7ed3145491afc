#pragma once

// The host's colour algebra, for setting up and checking. The kernels have their own.

#include <array>
#include <complex>

namespace komet::detail::lattice {

inline constexpr int colours = 3;
inline constexpr int spins = 4;

using Complex = std::complex<double>;
using ColourVector = std::array<Complex, colours>;

/// By rows.
using Link = std::array<ColourVector, colours>;

using Spinor = std::array<ColourVector, spins>;

/// The row that makes two orthonormal rows a matrix of SU(3).
inline ColourVector third_row(const ColourVector& a, const ColourVector& b) {
  return {std::conj(a[1] * b[2] - a[2] * b[1]), std::conj(a[2] * b[0] - a[0] * b[2]),
          std::conj(a[0] * b[1] - a[1] * b[0])};
}

/// The first is conjugated.
inline Complex dot(const ColourVector& a, const ColourVector& b) {
  return std::conj(a[0]) * b[0] + std::conj(a[1]) * b[1] + std::conj(a[2]) * b[2];
}

inline Link product(const Link& a, const Link& b) {
  Link result;
  for (int row = 0; row < colours; ++row) {
    for (int column = 0; column < colours; ++column) {
      result[row][column] = a[row][0] * b[0][column] + a[row][1] * b[1][column] + a[row][2] * b[2][column];
    }
  }
  return result;
}

}  // namespace komet::detail::lattice
