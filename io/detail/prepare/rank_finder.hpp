#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include <komet/core/index.hpp>

namespace komet::detail {

/// Finds the values that would stand at given ranks if a vector were sorted.
///
/// `std::nth_element` spends its time on mispredicted branches. So each value gets a key of 16 bits, which
/// never falls as the value rises. Counting the keys below a bound takes a few instructions for 16 of them,
/// and bisection leaves a rank only a few values. The keys affect the speed and never the answer.
class RankFinder {
 public:
  /// Takes the values that are not NaN, and returns their number. They must last until the next call.
  Index assign(std::span<const double> values);

  /// `rank` counts from 0.
  double value_at(Index rank);

 private:
  /// Fills `chosen_` with the `count` values whose keys lie in this range.
  void choose(Range keys, Index count);

  std::span<const double> values_;
  Index present_ = 0;
  std::vector<std::int32_t> ordinals_;
  std::vector<std::int16_t> keys_;
  Index key_count_ = 0;  ///< The keys of the values that are not NaN lie below it.
  std::vector<char> is_chosen_;
  std::vector<double> chosen_;
};

}  // namespace komet::detail
