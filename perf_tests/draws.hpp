#pragma once

// Elements of vectors, from random bits.

#include <cstdint>

#include <komet/core/calls.hpp>

namespace komet::perf {

/// Allele frequencies of one half, which spread a row's lookups over the whole of each table.
inline CallWord draw_genotypes(std::uint64_t bits) {
  const CallWord first = bits & detail::call_bits;
  const CallWord second = bits >> 1 & detail::call_bits;
  return (first | second) | (first & second) << 1;
}

/// Every middle call becomes a missing one.
inline CallWord draw_quartiles(std::uint64_t bits) {
  return bits ^ 3 * (bits & ~(bits >> 1) & detail::call_bits);
}

inline float draw_value(std::uint64_t bits) { return static_cast<float>(bits >> 40) * 0x1p-24F; }

inline float draw_count(std::uint64_t bits) {
  return bits % 5 == 0 ? static_cast<float>(1 + (bits >> 32) % 40) : 0;
}

}  // namespace komet::perf
