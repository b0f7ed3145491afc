#pragma once

// Products of a tile of packed calls with eight vectors at once. A table has the sum for each byte of four
// calls, so four terms cost one addition. Each function runs on the calling thread, and sums in a fixed
// order.

#include <array>
#include <span>

#include <komet/core/calls.hpp>

namespace komet::detail {

/// An entry of each of the eight vectors.
struct alignas(64) Octet {
  static constexpr Index size = 8;
  /// Spelled out, since compilers do not reliably keep an array of doubles in vector registers.
  using Half [[gnu::vector_size(32)]] = double;

  Half front{};
  Half back{};

  [[nodiscard]] double get(Index lane) const { return lane < 4 ? front[lane] : back[lane - 4]; }
  void set(Index lane, double value) {
    if (lane < 4) {
      front[lane] = value;
    } else {
      back[lane - 4] = value;
    }
  }

  Octet& operator+=(const Octet& other) {
    front += other.front;
    back += other.back;
    return *this;
  }

  void add(double factor, const Octet& other) {
    front += factor * other.front;
    back += factor * other.back;
  }
};

/// A number for each `Call`.
using CallValues = std::array<double, 4>;

/// Some words of some consecutive variants.
struct CallTile {
  const CallWord* first;
  Index stride;  ///< Words from a variant to the next.
  Index variants;
  Index words;
};

/// Adds to each variant's sum the samples' entries, each times its copies of allele 1, which are 0 if
/// missing. `samples` has an entry for every call of the tile's words.
void add_over_samples(const CallTile& tile, std::span<const Octet> samples, std::span<Octet> sums);

/// Adds to each sample's sum the variants' entries, each times that variant's value of the sample's call.
/// `sums` has an entry for every call of the tile's words.
void add_over_variants(const CallTile& tile, std::span<const CallValues> values,
                       std::span<const Octet> variants, std::span<Octet> sums);

}  // namespace komet::detail
