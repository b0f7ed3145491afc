#pragma once

#include <algorithm>
#include <span>

#include <komet/io/detail/read/packed_calls.hpp>

namespace komet::detail {

/// How many samples have each genotype of a variant.
struct GenotypeCounts {
  Index low = 0;
  Index middle = 0;
  Index high = 0;

  [[nodiscard]] Index called() const { return low + middle + high; }

  /// 0 if nothing was called.
  [[nodiscard]] double minor_allele_frequency() const {
    return static_cast<double>(2 * std::min(low, high) + middle) /
           static_cast<double>(std::max<Index>(1, 2 * called()));
  }
};

/// For a word with only `call_bits`. `std::popcount` is a library call in a build for any x86-64.
constexpr Index count_low_bits(CallWord word) {
  word = (word + (word >> 2)) & 0x3333'3333'3333'3333;
  word = (word + (word >> 4)) & 0x0F0F'0F0F'0F0F'0F0F;
  return static_cast<Index>(word * 0x0101'0101'0101'0101 >> 56);
}

/// `counted` has the lower bit of each call that counts.
inline GenotypeCounts count_genotypes(std::span<const CallWord> words, std::span<const CallWord> counted) {
  GenotypeCounts counts;
  for (std::size_t word = 0; word < words.size(); ++word) {
    const CallWord lower = words[word];
    const CallWord upper = words[word] >> 1;
    counts.low += count_low_bits(~lower & ~upper & counted[word]);
    counts.middle += count_low_bits(lower & ~upper & counted[word]);
    counts.high += count_low_bits(lower & upper & counted[word]);
  }
  return counts;
}

/// The exact test of Wigginton, Cutler and Abecasis (2005): given the alleles, the chance of a number of
/// heterozygotes that is no likelier than this one. Below about 1e-300 it is 0.
inline double hardy_weinberg_p(const GenotypeCounts& counts) {
  // Chances are relative to that of `counts`. They have one peak, so a negligible one ends its side.
  constexpr double negligible = 1e-18;
  constexpr double overwhelming = 1e300;
  constexpr double tie = 1 + 1e-9;
  double tail = 1;
  double total = 1;
  for (const double step : {-1.0, 1.0}) {
    auto low = static_cast<double>(counts.low);
    auto middle = static_cast<double>(counts.middle);
    auto high = static_cast<double>(counts.high);
    for (double chance = 1; chance > negligible; low -= step, high -= step, middle += 2 * step) {
      chance *= step > 0 ? 4 * low * high / ((middle + 1) * (middle + 2))
                         : middle * (middle - 1) / (4 * (low + 1) * (high + 1));
      if (chance > overwhelming) return 0;
      total += chance;
      if (chance <= tie) tail += chance;
    }
  }
  return tail / total;
}

}  // namespace komet::detail
