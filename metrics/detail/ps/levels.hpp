#pragma once

// An exact screen for pairs of PS, on small integers. It needs no particular kernel or backend.
//
// Give each value x a level a, and call what is left over, max(x - a step, 0), its excess. At the highest
// level it counts only where both values are there, and then only the smaller, so half of it will do. Thus
//
//     min(x, y) <= step min(a, b) + excess(x) + excess(y)
//
// Summed over the samples, the excesses belong to one vector each. So a pair can reach a PS only if its sum
// of the minima of levels is at least a number from one vector plus a number from the other.

#include <cstdint>

#include <komet/core/index.hpp>

namespace komet::detail {

struct Levels {
  double step;  ///< Positive and finite.
  int highest;

  /// The nearest, which overstates a minimum half as much as rounding up does.
  [[nodiscard]] constexpr int of(double value) const {
    const double steps = value * (1 / step) + 0.5;
    return steps < highest ? static_cast<int>(steps) : highest;
  }

  [[nodiscard]] constexpr double excess(double value) const {
    const int level = of(value);
    return greater(value - level * step, 0.0) * (level == highest ? 0.5 : 1);
  }

  /// One sample's term of the bound.
  [[nodiscard]] constexpr double most_overlap(double x, double y) const {
    return step * lesser(of(x), of(y)) + excess(x) + excess(y);
  }

  /// A vector's part of the sum of the minima of levels that a PS of `least` takes, from the sums of its
  /// values and of their excesses. Those may have been added in any order.
  [[nodiscard]] constexpr std::int32_t need(double least, double sum, double excesses) const {
    const double steps = ((least / 2 - 0x1p-20) * sum - excesses) / step;
    // Raising a need to the lower limit is safe too, since the pair's then comes to 0 at most.
    constexpr double limit = 1 << 29;
    const double limited = greater(lesser(steps, limit), -limit);
    const auto whole = static_cast<std::int32_t>(limited);
    return whole > limited ? whole - 1 : whole;
  }
};

/// Passes every pair that reaches the PS that the needs are for, or is undefined.
struct LevelScreen {
  const std::int32_t* row_needs;
  const std::int32_t* column_needs;

  [[nodiscard]] constexpr bool passes(Index row, Index column, std::int32_t level_minima) const {
    return level_minima >= row_needs[row] + column_needs[column];
  }
};

}  // namespace komet::detail
