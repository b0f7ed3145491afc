#pragma once

// Marks the pairs of a tile that may have a score above their threshold, or be undefined.

#include <array>
#include <cstdint>

#include <komet/core/detail/widest_vectors.hpp>
#include <komet/metrics/detail/selection/cut_rule.hpp>
#include <komet/metrics/detail/tables/judges.hpp>
#include <komet/metrics/detail/tables/stratum_terms.hpp>

namespace komet::detail {

constexpr float magnitude_of(float value) { return value < 0 ? -value : value; }

/// What a tile's products say of one pair.
template <int weights>
struct PairEstimate {
  std::array<float, std::size_t{weights} * weights> products;  ///< `weight_products`, to within `doubt`.
  float doubt;
  float shared;       ///< Or fewer, if the counts do not know it.
  float scale_doubt;  ///< If so, how far from 1 the shared samples' ratio to those expected can be.
};

/// CCC's product of the signs alone, perhaps only up to a checkpoint. It takes a missing call as
/// heterozygous, and so is off by at most the vector's mean for each.
template <bool part_way>
struct SignCounts {
  static constexpr int weights = 1;
  static constexpr bool knows_shared = false;

  PairSignJudge<part_way> judge;

  [[nodiscard]] constexpr PairEstimate<1> at(Index row, Index column, float row_mean,
                                             float column_mean) const {
    const ScreenTerms& rows = judge.screen.rows;
    const ScreenTerms& columns = judge.screen.columns;
    const float samples = judge.screen.samples;
    const float row_lacks = samples - rows.get(ScreenTerms::present, row);
    const float column_lacks = samples - columns.get(ScreenTerms::present, column);
    const float shared = samples - row_lacks - column_lacks;
    float product = static_cast<float>(judge.signs(row, column)) - samples * row_mean * column_mean;
    float doubt = magnitude_of(row_mean) * row_lacks + magnitude_of(column_mean) * column_lacks;
    if constexpr (part_way) {
      const Index along = ScreenTerms::along(judge.stop);
      const Index across = ScreenTerms::across(judge.stop);
      product += rows.get(along, row) * columns.get(along, column);
      doubt += rows.get(across, row) * columns.get(across, column);
    }
    return {{product}, doubt, shared, lesser(row_lacks, column_lacks) / (magnitude_of(shared) + 0x1p-20F)};
  }

  [[nodiscard]] KOKKOS_FUNCTION TableSums<2, Index> exact_sums(Index row, Index column) const {
    return judge.scorer.exact_sums(row, column, judge.signs(row, column), judge.counted, CountAlone());
  }
};

/// All of a tile's products: CCC's by planes, or DUO's by cells.
template <bool by_cells>
struct FullCounts {
  static constexpr int weights = by_cells ? 2 : 1;
  static constexpr bool knows_shared = true;

  FullJudge<PairScorer, by_cells> judge;

  [[nodiscard]] constexpr PairEstimate<weights> at(Index row, Index column, float row_mean,
                                                   float column_mean) const {
    const TableSums<2, float> sums = judge.template sums<float>(row, column);
    return {weight_products<weights>(sums.products, row_mean, column_mean), 0, sums.shared, 0};
  }

  [[nodiscard]] constexpr TableSums<2, Index> exact_sums(Index row, Index column) const {
    return judge.template sums<Index>(row, column);
  }
};

/// What is the same for all the tiles of a job.
struct ScoreLimits {
  float slack;     ///< For the rounding of a count.
  float rounding;  ///< Relative, of a sum over the strata.
  float steepest;  ///< For `may_reach`.
  float too_few_shared;
  std::array<float, 3> least;  ///< The thresholds.
};

template <class Counts>
struct ScoreScreen {
  static constexpr int weights = Counts::weights;
  static constexpr int cells = weights * weights;

  /// Row after row.
  template <class T, int height, int width>
  using Block = std::array<T, std::size_t{height} * width>;

  Counts counts;
  CutRule cuts;
  ScoreLimits limits;
  bool has_missing;

  [[nodiscard]] constexpr const CallStrip& strip(int member) const {
    return counts.judge.scorer.places.strips[member];
  }

  /// For `is_rare`.
  [[nodiscard]] KOKKOS_FUNCTION bool passes(Index row, Index column) const {
    return judge_block<1, 1>(row, column, {0, 1}, {0, 1})[0] != 0;
  }

  /// The verdicts on these rows and columns of a block, which lies within one panel on each side. A CPU keeps
  /// the block's sums over the strata in its registers.
  template <int height, int width>
  [[nodiscard]] KOKKOS_FORCEINLINE_FUNCTION Block<int, height, width> judge_block(Index row, Index column,
                                                                                  Range rows,
                                                                                  Range columns) const {
    const StratumTerms& xs = strip(0).strata;
    const StratumTerms& ys = strip(1).strata;
    const auto products = [&](Index x_term, Index y_term, Block<float, height, width>& sums) {
      multiply<height, width>(xs.at(x_term, row), ys.at(y_term, column), xs.strata, sums);
    };
    std::array<Block<float, height, width>, cells> means;
    std::array<Block<float, height, width>, cells> variances;
    KOMET_UNROLL
    for (int cell = 0; cell < cells; ++cell) {
      products(xs.means(cell / weights), ys.means(cell % weights), means[cell]);
      products(xs.variances(cell / weights), ys.variances(cell % weights), variances[cell]);
    }
    const bool scales = Counts::knows_shared && has_missing;
    Block<float, height, width> overlaps{};
    if (scales) products(StratumTerms::presence, StratumTerms::presence, overlaps);

    std::array<Index, width> places{};
    for (Index y = columns.begin; y < columns.end; ++y)
      places[width == 1 ? 0 : y] = cuts.place_of(strip(1).numbers[column + y]);
    const float* const centres = ys.at(StratumTerms::centre, column);
    std::array<const float*, weights> lengths{};
    KOMET_UNROLL
    for (int weight = 0; weight < weights; ++weight) lengths[weight] = ys.at(ys.length(weight), column);

    const Index far = cuts.edges[0];
    const Index between = cuts.edges[1];
    const float near_least = limits.least[0];
    const float far_least = limits.least[1];
    const float between_least = limits.least[2];

    Block<int, height, width> verdicts{};
    KOMET_UNROLL
    for (int x = 0; x < height; ++x) {
      if (x < rows.begin || x >= rows.end) continue;
      const Index place = cuts.place_of(strip(0).numbers[row + x]);
      std::array<float, width> least;
      KOMET_VECTORIZE
      for (int y = 0; y < width; ++y) {
        const Index step = place - places[y];
        const int is_known = int{place != unknown_place} & int{places[y] != unknown_place};
        const int is_far = (1 - is_known) | int{step >= far} | int{-step >= far};
        const int is_between = is_known & (int{step >= between} | int{-step >= between});
        least[y] = static_cast<float>(1 - is_far) * near_least +
                   static_cast<float>(is_far - is_between) * far_least +
                   static_cast<float>(is_between) * between_least;
      }
      const float centre = *xs.at(StratumTerms::centre, row + x);
      std::array<float, weights> errors{};
      KOMET_UNROLL
      for (int weight = 0; weight < weights; ++weight)
        errors[weight] = limits.rounding * *xs.at(xs.length(weight), row + x);

      for (Index any_y = columns.begin; any_y < columns.end; ++any_y) {
        const Index y = width == 1 ? 0 : any_y;
        const PairEstimate<weights> pair = counts.at(row + x, column + y, centre, centres[y]);
        const float ratio = pair.shared / (overlaps[Index{x} * width + y] + 0x1p-40F);
        const float scale = static_cast<float>(scales) * ratio + static_cast<float>(!scales);
        int any = int{pair.shared - limits.slack <= limits.too_few_shared};
        KOMET_UNROLL_FULLY
        for (int cell = 0; cell < cells; ++cell) {
          const float excess = pair.products[cell] - scale * means[cell][Index{x} * width + y];
          const float doubt = pair.doubt + limits.slack +
                              pair.scale_doubt * magnitude_of(means[cell][Index{x} * width + y]) +
                              scale * errors[cell / weights] * lengths[cell % weights][y];
          const float variance =
              scale * (1 - limits.rounding - pair.scale_doubt) * variances[cell][Index{x} * width + y];
          any |= int{may_reach((weights == 1 ? magnitude_of(excess) : excess) + doubt, variance, least[y],
                               limits.steepest)};
        }
        verdicts[Index{x} * width + y] = any;
      }
    }
    return verdicts;
  }

  template <int height, int width>
  KOKKOS_FORCEINLINE_FUNCTION static void multiply(const float* xs, const float* ys, Index strata,
                                                   Block<float, height, width>& sums) {
    if constexpr (width == 1) {
      sums = {};
      for (Index term = 0; term < strata * StratumTerms::panel; term += StratumTerms::panel) {
        KOMET_UNROLL
        for (int x = 0; x < height; ++x) sums[x] += xs[term + x] * ys[term];
      }
    } else {
      multiply_panels(xs, ys, strata, sums.data());
    }
  }
};

/// Writes a screen's verdicts. A task is some rows of a panel of columns, or on a device of one column.
template <class Screen>
struct MarkTile {
  static constexpr int height = panel_product_rows;
  static constexpr int width = runs_on_host ? StratumTerms::panel : 1;
  static constexpr Index task_rows = runs_on_host ? 32 * height : height;

  Screen screen;
  TileShape shape;
  MatrixRef<std::uint8_t> marks;

  /// Blocks are aligned with the panels, and so may begin before the tile.
  [[nodiscard]] constexpr Index first_row() const { return -(screen.strip(0).strata.first % height); }
  [[nodiscard]] constexpr Index first_column() const { return -(screen.strip(1).strata.first % width); }
  [[nodiscard]] constexpr Index across() const { return divide_up(shape.columns - first_column(), width); }
  [[nodiscard]] constexpr Index tasks() const {
    return divide_up(shape.rows - first_row(), task_rows) * across();
  }

  KOKKOS_FORCEINLINE_FUNCTION void mark(Index task) const {
    const Index column = first_column() + task % across() * width;
    const Range columns = overlap_of({0, width}, {-column, shape.columns - column});
    const Index begin = first_row() + task / across() * task_rows;
    const Index end = lesser(lesser(begin + task_rows, shape.rows), column + columns.end - 1 - shape.lead);
    for (Index row = begin; row < end; row += height) {
      const Range rows = overlap_of({0, height}, {-row, shape.rows - row});
      const auto verdicts = screen.template judge_block<height, width>(row, column, rows, columns);
      KOMET_UNROLL
      for (int x = 0; x < height; ++x) {
        if (x < rows.begin || x >= rows.end) continue;
        std::uint8_t* const own = marks.row(row + x);
        for (Index y = columns.begin; y < columns.end; ++y)
          own[column + y] = static_cast<std::uint8_t>(verdicts[Index{x} * width + (width == 1 ? 0 : y)]);
      }
    }
  }

  KOKKOS_FUNCTION void operator()(Index task) const {
    if constexpr (runs_on_host) {
      with_widest_vectors([&] { mark(task); });
    } else {
      mark(task);
    }
  }
};

}  // namespace komet::detail
