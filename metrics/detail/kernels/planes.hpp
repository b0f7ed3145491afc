#pragma once

#include <cstdint>

#include <komet/core/calls.hpp>

namespace komet::detail {

/// A way to read each call as -1, 0 or 1. Every CCC and DUO table is a sum of dot products of planes.
/// A missing call is 0 in all of them, so the padding of a vector adds nothing.
enum class Plane : std::uint8_t {
  sign,     ///< low -1, middle 0, high 1
  extreme,  ///< low 1, middle 0, high 1
  present,  ///< low 1, middle 1, high 1
  low,      ///< low 1, middle 0, high 0
  high,     ///< low 0, middle 0, high 1
};

/// A word of calls, read through a plane. Both masks use only `call_bits`.
struct Trits {
  CallWord nonzero;
  CallWord negative;
};

/// Reads words without a branch, so that a loop over them vectorizes whatever the plane.
class PlaneReader {
 public:
  constexpr explicit PlaneReader(Plane plane)
      : lows_(plane == Plane::high ? 0 : call_bits),
        middles_(plane == Plane::present ? call_bits : 0),
        highs_(plane == Plane::low ? 0 : call_bits),
        negatives_(plane == Plane::sign ? call_bits : 0) {}

  constexpr Trits operator()(CallWord calls) const {
    const CallWord upper = calls >> 1;
    const CallWord lows = ~(calls | upper) & lows_;
    return {lows | (calls & ((upper & highs_) | middles_)), lows & negatives_};
  }

 private:
  CallWord lows_;
  CallWord middles_;  ///< A plane that has these has the highs too.
  CallWord highs_;
  CallWord negatives_;
};

constexpr Trits read_plane(CallWord calls, Plane plane) { return PlaneReader(plane)(calls); }

/// Each call's value plus one, in the call's own two bits.
constexpr CallWord plane_digits(CallWord calls, Plane plane) {
  const Trits trits = read_plane(calls, plane);
  return call_bits + trits.nonzero - 2 * trits.negative;
}

/// A mask of `call_bits` in 32 bits. The samples are reordered, which no product notices.
constexpr std::uint32_t fold_bits(CallWord mask) { return static_cast<std::uint32_t>(mask | mask >> 31); }

/// The sum of a word's 2-bit fields. It vectorizes on any CPU, whereas baseline x86-64 has no popcount.
constexpr Index sum_fields(CallWord fields) {
  CallWord sum = (fields & 0x3333'3333'3333'3333) + (fields >> 2 & 0x3333'3333'3333'3333);
  sum = (sum + (sum >> 4)) & 0x0F0F'0F0F'0F0F'0F0F;
  sum += sum >> 8;
  sum += sum >> 16;
  return static_cast<Index>((sum + (sum >> 32)) & 0xFF);
}

/// The dot product of two words.
constexpr Index dot(Trits a, Trits b) {
  const CallWord both = a.nonzero & b.nonzero;
  return sum_fields(call_bits + both - 2 * (both & (a.negative ^ b.negative))) - calls_per_word;
}

}  // namespace komet::detail
