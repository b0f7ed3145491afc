#pragma once

#include <algorithm>
#include <array>
#include <concepts>
#include <cstdint>

#include <komet/core/detail/widest_vectors.hpp>
#include <komet/metrics/detail/kernels/tile_shape.hpp>
#include <komet/metrics/detail/selection/collector.hpp>
#include <komet/metrics/detail/selection/findings.hpp>

namespace komet::detail {

/// What a metric knows about a multiplied tile. `passes` is cheap, free of branches, and true for every pair
/// or triple that has a record or is undefined; `score` is exact.
template <class T>
concept Judge = requires(const T judge, Index row, Index column, Findings<T::most_records> findings) {
  { judge.passes_all() } -> std::same_as<bool>;
  { judge.passes(row, column) } -> std::same_as<bool>;
  judge.score(row, column, findings);
};

/// A bit for each of so many offsets that passes.
template <Index most, class Passes>
[[nodiscard]] KOKKOS_FORCEINLINE_FUNCTION std::uint64_t passing_bits(Index count, const Passes& passes) {
  static_assert(most <= 64);
  // Only a local array is known not to overlap the screen, which the loop needs in order to vectorize.
  std::array<int, most> verdicts;
  int any = 0;
  for (Index offset = 0; offset < count; ++offset) {
    verdicts[offset] = passes(offset);
    any |= verdicts[offset];
  }
  std::uint64_t passed = 0;
  if (any == 0) return passed;
  for (Index offset = 0; offset < count; ++offset)
    passed |= static_cast<std::uint64_t>(verdicts[offset]) << offset;
  return passed;
}

/// Screens the wanted pairs of some rows of a tile, a team to a row, and scores those that pass.
template <Judge TileJudge>
struct Scan {
  /// A host thread screens a stretch of columns with vector instructions; a device has a thread for each.
  static constexpr int stretch = runs_on_host ? Reach::strip_columns : 1;

  TileJudge judge;
  Outlet outlet;
  Index first_row;
  Range own_columns;
  TileShape shape;

  [[nodiscard]] KOKKOS_FORCEINLINE_FUNCTION std::uint64_t screen(Index row, Range columns) const {
    if constexpr (FlooredJudge<TileJudge>) {
      if (outlet.floors.exist()) {
        // They are gathered first, so that the screen itself still vectorizes.
        std::array<PairFloor, stretch> floors;
        for (Index offset = 0; offset < columns.size(); ++offset)
          floors[offset] = outlet.floors.of(judge.numbers(row, columns.begin + offset));
        return passing_bits<stretch>(columns.size(), [&](Index offset) {
          return judge.passes(row, columns.begin + offset, floors[offset]);
        });
      }
    }
    return passing_bits<stretch>(columns.size(),
                                 [&](Index offset) { return judge.passes(row, columns.begin + offset); });
  }

  KOKKOS_FUNCTION void operator()(const Team& team) const {
    const Index row = first_row + team.league_rank();
    const Range wanted = overlap_of(own_columns, {row + shape.lead + 1, shape.columns});
    if (wanted.size() == 0) return;
    const bool scores_all = (judge.passes_all() && !outlet.floors.exist()) || outlet.buckets > 0;

    Kokkos::parallel_for(
        Kokkos::TeamThreadRange(team, wanted.begin / stretch, divide_up(wanted.end, stretch)),
        [&](Index piece) {
          const Range part = overlap_of(piece_of({0, shape.columns}, stretch, piece), wanted);
          if (shape.reach.narrow({row, row + 1}, part).size() == 0) return;
          std::uint64_t passed = ~std::uint64_t{0};
          if (!scores_all) {
            if constexpr (runs_on_host) {
              passed = with_widest_vectors([&] { return screen(row, part); });
            } else {
              passed = screen(row, part);
            }
            if (passed == 0) return;
          }
          Findings<stretch * TileJudge::most_records> findings(outlet, row);
          for (Index offset = 0; offset < part.size(); ++offset) {
            if ((passed >> offset & 1) != 0) judge.score(row, part.begin + offset, findings);
          }
          findings.hand_in();
        });
  }
};

/// Collects a multiplied tile. `make_judge(floor)` is asked anew for each batch of rows, as the floor rises.
template <std::invocable<double> MakeJudge>
void collect_tile(Collector& collector, const TileShape& shape, const MakeJudge& make_judge) {
  using TileJudge = std::invoke_result_t<MakeJudge, double>;
  const auto collect_part = [&](Range rows, Range columns) {
    if (columns.size() == 0) return;
    collector.collect(rows, columns.size() * TileJudge::most_records, [&](Range batch, const Outlet& outlet) {
      Kokkos::parallel_for(
          "komet::scan",
          TeamPolicy(collector.space(), static_cast<int>(batch.size()), Kokkos::AUTO).set_chunk_size(4),
          Scan<TileJudge>{make_judge(collector.floor()), outlet, batch.begin, columns, shape});
    });
  };
  const Range rows{0, shape.rows};
  const Range columns{0, shape.columns};
  if (!collector.floors().exist()) return collect_part(rows, columns);

  // Bands along the top and the left edge, each as wide as all before it. Rows and columns alike then meet
  // about as many others as their bars have seen, however low those began.
  for (Range band{0, 8}; band.begin < std::min(shape.rows, shape.columns); band = {band.end, 2 * band.end}) {
    collect_part(overlap_of(band, rows), {band.begin, shape.columns});
    collect_part(overlap_of({band.end, shape.rows}, rows), overlap_of(band, columns));
  }
}

}  // namespace komet::detail
