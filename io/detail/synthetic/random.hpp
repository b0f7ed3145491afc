#pragma once

// Random numbers that are the same everywhere. The standard's distributions, and the last bits of its exp
// and log, differ between libraries; so these use only arithmetic that IEEE 754 fixes.

#include <bit>
#include <cmath>
#include <cstdint>
#include <numbers>
#include <optional>
#include <utility>

#include <komet/core/detail/split_mix.hpp>

namespace komet::detail {

/// Good to 1e-10, for |x| below 700.
inline double portable_exp(double x) {
  const auto twos = static_cast<std::int64_t>(x * std::numbers::log2e + (x < 0 ? -0.5 : 0.5));
  const double rest = x - static_cast<double>(twos) * std::numbers::ln2;
  double sum = 0;
  for (const double factorial : {362880., 40320., 5040., 720., 120., 24., 6., 2., 1., 1.}) {
    sum = sum * rest + 1 / factorial;
  }
  return sum * std::bit_cast<double>((twos + 1023) << 52);
}

/// Good to 1e-10, for x above 0.
inline double portable_log(double x) {
  int twos = 0;
  const double mantissa = std::frexp(x * std::numbers::sqrt2, &twos) * std::numbers::sqrt2;
  const double ratio = (mantissa - 1) / (mantissa + 1);
  double sum = 0;
  for (const double power : {11., 9., 7., 5., 3., 1.}) sum = sum * (ratio * ratio) + 2 / power;
  return sum * ratio + (twos - 1) * std::numbers::ln2;
}

/// SplitMix64. Each (seed, stream) starts at an unrelated place in its cycle.
class Random {
 public:
  Random(std::uint64_t seed, std::uint64_t stream)
      : state_(split_mix(split_mix(seed + split_mix_step) + stream)) {}

  std::uint64_t bits() { return split_mix(state_ += split_mix_step); }

  /// In [0, 1).
  double uniform() { return static_cast<double>(static_cast<std::int64_t>(bits() >> 11)) * 0x1p-53; }
  double uniform(double low, double high) { return low + (high - low) * uniform(); }

  /// 64 bits, each set with this chance, which must be below 1. It compares 64 random fractions with the
  /// chance at once, a binary digit at a time, and most are settled by their first few digits.
  std::uint64_t bits_with_chance(double chance) {
    std::uint64_t set = 0;
    std::uint64_t unsettled = ~std::uint64_t{0};
    for (auto digits = static_cast<std::uint64_t>(chance * 0x1p64); digits != 0 && unsettled != 0;
         digits <<= 1) {
      const std::uint64_t settled = unsettled & bits();
      set |= settled & (0 - (digits >> 63));
      unsettled ^= settled;
    }
    return set;
  }

  /// Marsaglia's polar method, which gives two at a time.
  double normal() {
    if (spare_normal_) return *std::exchange(spare_normal_, std::nullopt);
    for (;;) {
      const double x = uniform(-1, 1);
      const double y = uniform(-1, 1);
      const double square = x * x + y * y;
      if (square >= 1 || square == 0) continue;
      const double scale = std::sqrt(-2 * portable_log(square) / square);
      spare_normal_ = y * scale;
      return x * scale;
    }
  }

  double lognormal(double sigma) { return portable_exp(sigma * normal()); }

 private:
  std::uint64_t state_;
  std::optional<double> spare_normal_;
};

}  // namespace komet::detail
