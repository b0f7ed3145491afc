#pragma once

// A search for neighbours has a floor for each pair, besides the one that a judge is made with.

#include <array>
#include <concepts>

#include <komet/core/detail/neighborhoods.hpp>

namespace komet::detail {

/// What a screen takes in any other search. It costs nothing.
struct NoFloor {
  [[nodiscard]] constexpr float raise(float limit, float /*limit_per_value*/) const { return limit; }
  /// A scan does not ask a screen that passes all.
  [[nodiscard]] constexpr bool lets_all_pass(bool /*screen_passes_all*/) const { return false; }
};

/// No value below this makes either vector of a pair a neighbour of the other.
struct PairFloor {
  float value;  ///< 0 for none.

  /// A screen's limit, in its own unit.
  [[nodiscard]] constexpr float raise(float limit, float limit_per_value) const {
    return greater(limit, value * limit_per_value);
  }
  [[nodiscard]] constexpr bool lets_all_pass(bool screen_passes_all) const {
    return (int{screen_passes_all} & int{value == 0}) != 0;
  }
};

/// A judge of pairs whose screen can go by a pair's own floor.
template <class T>
concept FlooredJudge = requires(const T judge, Index row, Index column, PairFloor floor) {
  { judge.numbers(row, column) } -> std::same_as<std::array<Index, 2>>;
  { judge.passes(row, column, floor) } -> std::same_as<bool>;
};

/// The vectors' bars, in the execution space's memory.
struct Floors {
  const Bar* bars = nullptr;  ///< Null unless the search is for neighbours.

  [[nodiscard]] constexpr bool exist() const { return bars != nullptr; }

  /// Lowered for its own rounding, and to none where a screen's floats could underflow.
  [[nodiscard]] constexpr PairFloor of(const std::array<Index, 2>& numbers) const {
    const double least = lesser(bars[numbers[0]].value, bars[numbers[1]].value);
    return {least < 1e-5 ? 0 : static_cast<float>(lesser(least, 1e9) * (1 - 0x1p-20))};
  }

  [[nodiscard]] constexpr bool keep(const Record& record) const {
    return !exist() || bars[record.i].is_reached_by(record.value, record.j) ||
           bars[record.j].is_reached_by(record.value, record.i);
  }

  /// A judge's screen of one pair, with its floor if it has one.
  template <class TileJudge>
  [[nodiscard]] constexpr bool pass(const TileJudge& judge, Index row, Index column) const {
    if constexpr (FlooredJudge<TileJudge>) {
      if (exist()) return judge.passes(row, column, of(judge.numbers(row, column)));
    }
    return judge.passes(row, column);
  }
};

}  // namespace komet::detail
