#include <algorithm>
#include <bit>

#include <komet/core/detail/hardware.hpp>
#include <komet/metrics/detail/tiles/pair_list.hpp>

namespace komet::detail {

Index PairOrder::y_at(Index place) const {
  Range candidates{0, ys};
  while (candidates.size() > 1) {
    const Index middle = candidates.begin + candidates.size() / 2;
    (before(middle) <= place ? candidates.begin : candidates.end) = middle;
  }
  return candidates.begin;
}

Index PairOrder::triples(Range places, Range zs) const {
  const auto all_before = [&](Index z) {
    return is_one_block ? z * (z - 1) * (z - 2) / 6 : xs * z * (z - 1) / 2;
  };
  // These come after some of the pairs, and the later ones after all of them.
  const Range among{y_at(places.begin) + 1, y_at(places.end - 1) + 1};
  const Range partial = overlap_of(zs, among);
  return all_before(partial.end) - all_before(partial.begin) - partial.size() * places.begin +
         overlap_of(zs, {among.end, ys}).size() * places.size();
}

const FoldedPair* PairList::list_all(const PairOrder& order) {
  FoldedPair* const pairs = pairs_.reserve(order.size());
  Kokkos::parallel_for(
      "komet::triples::list_all",
      TeamPolicy(space_, static_cast<int>(order.ys), Kokkos::AUTO).set_chunk_size(16),
      KOKKOS_LAMBDA(const Team& team) {
        const std::int32_t y = team.league_rank();
        FoldedPair* const own = pairs + order.before(y);
        Kokkos::parallel_for(Kokkos::TeamThreadRange(team, static_cast<std::int32_t>(order.xs_with(y))),
                             [&](std::int32_t x) { own[x] = {x, y}; });
      });
  return pairs;
}

Index PairList::count_strong(int slot, const PairOrder& order, MatrixRef<const std::uint8_t> strong) {
  std::int32_t* const counts = strong_counts_[slot].reserve(order.ys);
  Index total = 0;
  Kokkos::parallel_reduce(
      "komet::triples::count_strong", RangePolicy(space_, 0, order.ys),
      KOKKOS_LAMBDA(Index y, Index & sum) {
        const std::uint8_t* const flags = strong.row(y);
        const Index xs = order.xs_with(y);
        std::int32_t count = 0;
        for (Index x = 0; x < xs; ++x) count += flags[x];
        counts[y] = count;
        sum += count;
      },
      total);
  // A kernel that never started would otherwise pass for one that found no strong pair.
  check_launches();
  return total;
}

const FoldedPair* PairList::list_strong(int slot, const PairOrder& order,
                                        MatrixRef<const std::uint8_t> strong, Index count) {
  const std::int32_t* const counts = strong_counts_[slot].reserve(order.ys);
  // Doubling spares a card most of the allocations, as the count changes from step to step.
  FoldedPair* const pairs =
      pairs_.reserve(std::min(static_cast<Index>(std::bit_ceil<std::uint64_t>(count)), order.size()));
  Kokkos::parallel_for(
      "komet::triples::list_strong", RangePolicy(space_, 0, order.ys), KOKKOS_LAMBDA(Index y) {
        if (counts[y] == 0) return;
        std::int32_t place = 0;
        for (Index earlier = 0; earlier < y; ++earlier) place += counts[earlier];
        const std::int32_t end = place + counts[y];
        for (std::int32_t x = 0; place < end; ++x) {
          if (strong(y, x) != 0) pairs[place++] = {x, static_cast<std::int32_t>(y)};
        }
      });
  return pairs;
}

void PairList::make_staircase(const PairOrder& order) {
  constexpr Index strip = Reach::strip_columns;
  stairs_ = stair_space_.matrix(strip, divide_up(order.ys, strip));
  const MatrixRef<Range> stairs = stairs_;
  Kokkos::parallel_for(
      "komet::triples::staircase", RangePolicy(space_, 0, stairs.rows * stairs.columns),
      KOKKOS_LAMBDA(Index first_z) {
        stairs(first_z % strip, first_z / strip) = {0, order.before(first_z + strip - 1)};
      });
}

}  // namespace komet::detail
