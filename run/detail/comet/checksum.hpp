#pragma once

#include <array>
#include <cstdint>
#include <span>
#include <string>

#include <komet/core/index.hpp>
#include <komet/io/detail/synthetic/random.hpp>

namespace komet::comet {

/// The exact sum of a 60-bit hash of each record, so that the checksums of a job's parts add up to its own.
class Checksum {
 public:
  /// `words` are one record as the result files hold it.
  void add(std::span<const std::uint32_t> words) {
    const auto both = [](std::uint64_t high, std::uint64_t low) { return high << 32 | low; };
    detail::Random hash(both(words[0], words[1]), both(words[2], words.size() > 3 ? words[3] : 0));
    const auto term = static_cast<Index>(hash.bits() >> 4);
    digits_[0] += term & mask;
    digits_[1] += term >> width;
    if (digits_[0] >> width != 0) carry(digits_);
  }

  /// Base 2^30, lowest first, with room above each: adding those of other ranks, place by place, is exact.
  [[nodiscard]] std::span<Index> digits() {
    carry(digits_);
    return digits_;
  }

  /// Three digits in base 2^60, as CoMet prints its own.
  [[nodiscard]] std::string text() const {
    Digits digits = digits_;
    carry(digits);
    const auto pair = [&](int low) { return std::to_string(digits[low + 1] << width | digits[low]); };
    return pair(4) + '-' + pair(2) + '-' + pair(0);
  }

 private:
  using Digits = std::array<Index, 6>;
  static constexpr int width = 30;
  static constexpr Index mask = (Index{1} << width) - 1;

  static void carry(Digits& digits) {
    for (std::size_t place = 0; place + 1 < digits.size(); ++place) {
      digits[place + 1] += digits[place] >> width;
      digits[place] &= mask;
    }
  }

  Digits digits_{};
};

}  // namespace komet::comet
