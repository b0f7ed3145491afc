#pragma once

#include <komet/core/index.hpp>

namespace komet::detail {

/// The places along the vectors at which a tile's product may stop, numbered from 1. The last is their end.
struct Checkpoints {
  static constexpr int most = 8;

  Index length;
  Index grain;  ///< Kernels are quickest on multiples of so many elements.
  int count;

  /// Short vectors have only their end, since a stop would cost more than it saves.
  constexpr Checkpoints(Index elements, Index elements_in_grain, Index least_length, bool wanted)
      : length(elements), grain(elements_in_grain), count(wanted && elements >= least_length ? most : 1) {}

  /// The elements before a checkpoint.
  [[nodiscard]] constexpr Index edge(int stop) const {
    return stop == count ? length : (length * stop / count + grain / 2) / grain * grain;
  }

  [[nodiscard]] constexpr Range before(int stop) const { return {edge(stop - 1), edge(stop)}; }
};

}  // namespace komet::detail
