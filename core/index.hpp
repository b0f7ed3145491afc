#pragma once

#include <cstdint>

namespace komet {

/// Every index and count.
using Index = std::int64_t;

/// The indices from `begin` up to, but not including, `end`.
struct Range {
  Index begin = 0;
  Index end = 0;

  [[nodiscard]] constexpr Index size() const { return end - begin; }
  friend constexpr bool operator==(const Range&, const Range&) = default;
};

namespace detail {

constexpr Index divide_up(Index count, Index step) { return (count + step - 1) / step; }
constexpr Index round_up(Index count, Index step) { return divide_up(count, step) * step; }

/// Lines of a matrix that lie an odd number of cache lines apart spread over all cache sets.
constexpr Index round_up_to_odd(Index count, Index step) { return (divide_up(count, step) | 1) * step; }

// `std::min`, `std::max` and `std::clamp` from 0, but by value: on a device, their references can end up in
// slow local memory.

template <class T>
constexpr T lesser(T a, T b) {
  return a < b ? a : b;
}

template <class T>
constexpr T greater(T a, T b) {
  return a < b ? b : a;
}

template <class T>
constexpr T clamp_to(T value, T most) {
  return value < 0 ? 0 : value < most ? value : most;
}

/// Piece number `piece` of `whole`, cut every `step` indices.
constexpr Range piece_of(Range whole, Index step, Index piece) {
  const Index begin = whole.begin + piece * step;
  return {begin, begin + step < whole.end ? begin + step : whole.end};
}

/// Share number `share` of `whole`, cut into `shares` whose sizes differ by at most one.
constexpr Range share_of(Range whole, Index shares, Index share) {
  const Index size = whole.size() / shares;
  const Index longer = whole.size() % shares;
  const Index begin = whole.begin + share * size + (share < longer ? share : longer);
  return {begin, begin + size + (share < longer ? 1 : 0)};
}

/// The indices in both. It is empty, and not of negative size, if there are none.
constexpr Range overlap_of(Range a, Range b) {
  const Index begin = a.begin < b.begin ? b.begin : a.begin;
  const Index end = a.end < b.end ? a.end : b.end;
  return {begin, end < begin ? begin : end};
}

}  // namespace detail
}  // namespace komet
