#pragma once

#include <cstdint>

#include <komet/metrics/detail/scores/score_screen.hpp>

namespace komet::detail {

/// Gives the marked pairs of a tile their exact scores. Every operation is the same with the two vectors
/// exchanged, and so the scores do not depend on which is the tile's row.
template <class Counts>
struct ScoreJudge {
  static constexpr int most_records = PairScorer::most_records;
  static constexpr int weights = Counts::weights;

  Counts counts;
  MatrixRef<const std::uint8_t> marks;
  double largest_stratum;

  [[nodiscard]] constexpr bool passes_all() const { return false; }
  [[nodiscard]] constexpr bool passes(Index row, Index column) const { return marks(row, column) != 0; }

  template <class Findings>
  KOKKOS_FUNCTION void score(Index row, Index column, Findings& findings) const {
    const PairScorer& scorer = counts.judge.scorer;
    if (!scorer.admits(row, column, findings)) return;
    const TableSums<2, Index> sums = counts.exact_sums(row, column);
    // A histogram brings the unmarked pairs here too.
    const bool has_scores = passes(row, column) && sums.shared >= scorer.least_shared;
    scorer.score(row, column, sums, findings, has_scores ? scores(row, column, sums) : Table<2, float>{});
  }

  /// In the order of the vectors' numbers.
  [[nodiscard]] constexpr Table<2, float> scores(Index row, Index column,
                                                 const TableSums<2, Index>& sums) const {
    const PairScorer& scorer = counts.judge.scorer;
    const CallStrip& xs = scorer.places.strips[0];
    const CallStrip& ys = scorer.places.strips[1];
    const auto over_strata = [&](Index x_term, Index y_term) {
      const float* const x = xs.strata.at(x_term, row);
      const float* const y = ys.strata.at(y_term, column);
      double sum = 0;
      for (Index term = 0; term < xs.strata.strata * StratumTerms::panel; term += StratumTerms::panel)
        sum += static_cast<double>(x[term]) * static_cast<double>(y[term]);
      return sum;
    };
    const double scale =
        sums.shared == scorer.samples
            ? 1
            : static_cast<double>(sums.shared) / over_strata(StratumTerms::presence, StratumTerms::presence);
    const auto products =
        weight_products<weights>(sums.products, mean_sign(xs.sums[row]), mean_sign(ys.sums[column]));

    Table<2, float> scores{};
    KOMET_UNROLL
    for (int cell = 0; cell < weights * weights; ++cell) {
      const double excess = products[cell] - scale * over_strata(xs.strata.means(cell / weights),
                                                                 ys.strata.means(cell % weights));
      if (weights == 2 && excess <= 0) continue;
      const double variance =
          scale * over_strata(xs.strata.variances(cell / weights), ys.strata.variances(cell % weights));
      scores[cell] =
          static_cast<float>(bennett_score(excess < 0 ? -excess : excess, variance, largest_stratum));
      if constexpr (weights == 1) {
        const float like = excess > 0 ? scores[0] : 0;
        const float unlike = excess > 0 ? 0 : scores[0];
        scores = Table<2, float>{like, unlike, unlike, like};
      }
    }
    return xs.numbers[row] < ys.numbers[column] ? scores
                                                : Table<2, float>{scores[0], scores[2], scores[1], scores[3]};
  }
};

}  // namespace komet::detail
