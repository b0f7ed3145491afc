#pragma once

// Screening and scoring one CCC or DUO tile, for each set of products that it may have.

#include <cstdint>

#include <komet/metrics/detail/tables/scorer.hpp>
#include <komet/metrics/detail/tiles/pair_tiles.hpp>

namespace komet::detail {

using TileSums = MatrixRef<const std::int32_t>;
using PairScorer = TableScorer<PairPlaces<CallStrip>>;
using TripleScorer = TableScorer<TriplePlaces<CallStrip, std::int32_t>>;

/// For pairs that have only the product of the signs; with `part_way`, only up to a checkpoint.
template <bool part_way>
struct PairSignJudge {
  static constexpr int most_records = PairScorer::most_records;

  PairScorer scorer;
  SignScreen screen;
  TileSums signs;
  int stop;
  Index counted;  ///< The words before it.

  [[nodiscard]] constexpr bool passes_all() const { return screen.screen.passes_all(); }
  [[nodiscard]] constexpr auto numbers(Index row, Index column) const { return scorer.numbers(row, column); }
  template <class Floor = NoFloor>
  [[nodiscard]] constexpr bool passes(Index row, Index column, Floor floor = {}) const {
    return part_way ? screen.may_pass(row, column, signs(row, column), stop, floor)
                    : screen.passes(row, column, signs(row, column), floor);
  }

  template <class Findings>
  KOKKOS_FUNCTION void score(Index row, Index column, Findings& findings) const {
    scorer.score_signs(row, column, signs(row, column), counted, findings);
  }
};

/// For triples that have only the products of the signs.
struct TripleSignJudge {
  static constexpr int most_records = TripleScorer::most_records;

  TripleScorer scorer;
  TripleSignScreen screen;
  TileSums signs;

  [[nodiscard]] constexpr bool passes_all() const { return screen.screen.passes_all(); }
  [[nodiscard]] constexpr bool passes(Index row, Index column) const {
    return screen.passes(row, column, signs(row, column));
  }

  template <class Findings>
  KOKKOS_FUNCTION void score(Index row, Index column, Findings& findings) const {
    scorer.score_signs(row, column, signs(row, column), scorer.places.strips[0].calls.columns, findings);
  }
};

/// For `is_rare`: what one of those two judges would have to recount.
template <class SignJudge>
struct NeedsRecount {
  SignJudge judge;
  bool scores_all;
  Floors floors;

  constexpr bool operator()(Index row, Index column) const {
    return !judge.scorer.is_complete(row, column) &&
           (scores_all || (judge.passes_all() && !floors.exist()) || floors.pass(judge, row, column));
  }
};

/// For a tile that has all its products. With `by_cells`, they are those of DUO's low and high planes.
template <class Scorer, bool by_cells = false>
struct FullJudge {
  static constexpr int way = Scorer::way;
  static constexpr int most_records = Scorer::most_records;

  Scorer scorer;
  TableScreen<way> screen;
  TableSums<way, TileSums> tiles;
  /// All ones if the product of the weights is to be added to `tiles.shared`, and otherwise 0.
  std::int32_t weight_mask;

  [[nodiscard]] constexpr bool passes_all() const { return screen.passes_all(); }
  [[nodiscard]] constexpr auto numbers(Index row, Index column) const { return scorer.numbers(row, column); }
  template <class Floor = NoFloor>
  [[nodiscard]] constexpr bool passes(Index row, Index column, Floor floor = {}) const {
    return passes_with(row, column, sums<float>(row, column), floor);
  }

  template <class Floor = NoFloor>
  [[nodiscard]] constexpr bool passes_with(Index row, Index column, const TableSums<way, float>& own,
                                           Floor floor = {}) const {
    float has_low = 1;
    if constexpr (by_cells) {
      has_low -= scorer.places.strips[0].terms.get(ScreenTerms::often_absent, row) *
                 scorer.places.strips[1].terms.get(ScreenTerms::often_absent, column);
    }
    return screen.passes(own, scorer.screen_factors(row, column), has_low, floor);
  }

  template <class Findings>
  KOKKOS_FUNCTION void score(Index row, Index column, Findings& findings) const {
    if (scorer.admits(row, column, findings)) scorer.score(row, column, sums<Index>(row, column), findings);
  }

  template <class T>
  [[nodiscard]] constexpr TableSums<way, T> sums(Index row, Index column) const {
    Table<way, std::int32_t> products{};
    KOMET_UNROLL_FULLY
    for (int cell = 0; cell < most_records; ++cell) products[cell] = tiles.products[cell](row, column);
    return sums_of<T>(products, tiles.shared(row, column));
  }

  /// From a pair's or triple's entries of `tiles`.
  template <class T>
  [[nodiscard]] constexpr TableSums<way, T> sums_of(Table<way, std::int32_t> products,
                                                    std::int32_t shared) const {
    if constexpr (by_cells) {
      const std::int32_t alike = products[0] + products[3];
      const std::int32_t unlike = products[1] + products[2];
      const std::int32_t both = products[3] - products[0];
      const std::int32_t row_over_column = products[2] - products[1];
      products = Table<way, std::int32_t>{alike + unlike, both - row_over_column, both + row_over_column,
                                          alike - unlike};
    }
    TableSums<way, T> sums;
    KOMET_UNROLL_FULLY
    for (int cell = 0; cell < most_records; ++cell) sums.products[cell] = static_cast<T>(products[cell]);
    shared += products[0] & weight_mask;
    sums.shared = static_cast<T>(shared);
    return sums;
  }
};

}  // namespace komet::detail
