#pragma once

// Screening and scoring one tile of LD, for each set of products that it may have.

#include <array>
#include <cstdint>

#include <komet/core/detail/widest_vectors.hpp>
#include <komet/metrics/detail/ld/ld_block.hpp>
#include <komet/metrics/detail/selection/findings.hpp>

namespace komet::detail {

/// What the judges share: the last test of a screen, and the step from exact sums to a record.
struct LdScorer {
  /// An r squared is lowered to this share for the relative errors of a screen or a bound.
  static constexpr float rounding_room = 1 - 0x1p-16F;

  LdStrip xs;  ///< The tile's rows.
  LdStrip ys;
  Index samples;
  Index least_shared;
  double threshold;
  float least;  ///< The r squared that a screen must let through, lowered for rounding.

  [[nodiscard]] constexpr bool is_adjusted() const { return xs.projections.columns > 0; }
  /// For the rounding of a sum in float.
  [[nodiscard]] constexpr float slack() const { return static_cast<float>(samples) * 0x1p-20F; }
  static constexpr float magnitude(float value) { return greater(value, -value); }

  /// The covariance, before the covariates, is bounded from above, and the rest from below.
  template <class Floor>
  [[nodiscard]] constexpr bool may_pass(Index row, Index column, float covariance, float x_spread,
                                        float y_spread, float shared, Floor floor) const {
    const float most =
        covariance + slack() + xs.terms(LdTerm::explained, row) * ys.terms(LdTerm::explained, column);
    // No short-circuit, so that the loop around this vectorizes.
    return (int{shared - slack() <= static_cast<float>(least_shared - 1)} | int{x_spread <= 0} |
            int{most * most >= floor.raise(least, rounding_room) * x_spread * y_spread}) != 0;
  }

  [[nodiscard]] constexpr std::array<Index, 2> numbers(Index row, Index column) const {
    return {xs.numbers[row], ys.numbers[column]};
  }

  [[nodiscard]] constexpr bool both_vary(Index row, Index column) const {
    return xs.moments[row].spread > 0 && ys.moments[column].spread > 0;
  }

  /// `sums()` gives the pair's `SharedSums`.
  template <class Sums, class Findings>
  KOKKOS_FUNCTION void score(Index row, Index column, const Sums& sums, Findings& findings) const {
    const Index x = xs.numbers[row];
    const Index y = ys.numbers[column];
    if (!findings.admits(std::array{x, y})) return;
    const SharedSums<Index> shared = both_vary(row, column) ? sums() : SharedSums<Index>();
    const Correlation correlation =
        shared.samples < least_shared ? Correlation{0, 0} : correlate(row, column, shared);
    if (correlation.spreads == 0) {
      findings.count(undefined_tally);
      return;
    }
    const double value = correlation.squared();
    if (findings.counts_values()) findings.count_value(value, 0);
    const auto rounded = static_cast<float>(value);
    if (rounded <= threshold) return;
    findings.add(Record{.i = lesser(x, y),
                        .j = greater(x, y),
                        .value = rounded,
                        .shared = static_cast<std::int32_t>(is_adjusted() ? samples : shared.samples),
                        .is_negative = correlation.covariance < 0 && rounded > 0});
  }

  [[nodiscard]] constexpr Correlation correlate(Index row, Index column,
                                                const SharedSums<Index>& sums) const {
    if (!is_adjusted()) return plain_correlation(sums);
    double explained = 0;
    for (Index covariate = 0; covariate < xs.projections.columns; ++covariate)
      explained += xs.projections(row, covariate) * ys.projections(column, covariate);
    return adjusted_correlation(sums, xs.moments[row], ys.moments[column], explained);
  }
};

/// For a tile that has only the product of the signs; with `part_way`, only up to a checkpoint.
template <bool part_way>
struct LdSignJudge {
  static constexpr int most_records = 1;

  LdScorer scorer;
  MatrixRef<const std::int32_t> signs;
  int stop;
  Index counted;  ///< The words before it.

  [[nodiscard]] constexpr bool passes_all() const { return scorer.least <= 0; }
  [[nodiscard]] constexpr auto numbers(Index row, Index column) const { return scorer.numbers(row, column); }

  /// Each variant may have any calls where the other lacks them, and the missing samples may coincide or not.
  template <class Floor = NoFloor>
  [[nodiscard]] constexpr bool passes(Index row, Index column, Floor floor = {}) const {
    const MatrixRef<const float>& xs = scorer.xs.terms;
    const MatrixRef<const float>& ys = scorer.ys.terms;
    const float x_missing = xs(LdTerm::missing, row);
    const float y_missing = ys(LdTerm::missing, column);
    const float shared = static_cast<float>(scorer.samples) - x_missing - y_missing;
    float product =
        static_cast<float>(signs(row, column)) - xs(LdTerm::mean, row) * ys(LdTerm::mean, column) * shared;

    const float x_size = LdScorer::magnitude(xs(LdTerm::mean, row));
    const float y_size = LdScorer::magnitude(ys(LdTerm::mean, column));
    // The most that a variant's centred signs add up to where the other is missing.
    const float x_lost = y_missing * (1 + x_size);
    const float y_lost = x_missing * (1 + y_size);
    float doubt = x_size * y_size * lesser(x_missing, y_missing) + y_size * x_lost + x_size * y_lost;
    if constexpr (part_way) {
      product += xs(LdTerm::along(stop), row) * ys(LdTerm::along(stop), column);
      doubt += xs(LdTerm::across(stop), row) * ys(LdTerm::across(stop), column);
    }
    // Without covariates, a pair takes the means and spreads of its shared samples.
    const auto recentres = static_cast<float>(!scorer.is_adjusted());
    const float share = recentres / (LdScorer::magnitude(shared) + 0x1p-30F);
    return scorer.may_pass(row, column, LdScorer::magnitude(product) + doubt + x_lost * y_lost * share,
                           xs(LdTerm::spread, row) - x_lost * (recentres * (1 + x_size) + x_lost * share),
                           ys(LdTerm::spread, column) - y_lost * (recentres * (1 + y_size) + y_lost * share),
                           shared, floor);
  }

  [[nodiscard]] constexpr bool is_complete(Index row, Index column) const {
    return scorer.xs.moments[row].present == scorer.samples &&
           scorer.ys.moments[column].present == scorer.samples;
  }

  [[nodiscard]] constexpr SharedSums<Index> exact_sums(Index row, Index column) const {
    const CallWord* const xs = scorer.xs.calls.row(row);
    const CallWord* const ys = scorer.ys.calls.row(column);
    const Index words = scorer.xs.calls.columns;
    const Index product = signs(row, column) + (part_way ? count_sign_product(xs, ys, {counted, words}) : 0);
    return count_shared(xs, ys, is_complete(row, column) ? 0 : words, scorer.xs.moments[row],
                        scorer.ys.moments[column], product);
  }

  template <class Findings>
  KOKKOS_FUNCTION void score(Index row, Index column, Findings& findings) const {
    const auto sums = [&] { return exact_sums(row, column); };
    if constexpr (runs_on_host) {
      scorer.score(row, column, [&] { return with_widest_vectors(sums); }, findings);
    } else {
      scorer.score(row, column, sums, findings);
    }
  }
};

/// For `is_rare`: the pairs for which such a judge would have to go through the calls.
template <bool part_way>
struct LdNeedsCalls {
  LdSignJudge<part_way> judge;
  bool scores_all;
  Floors floors;

  constexpr bool operator()(Index row, Index column) const {
    return judge.scorer.both_vary(row, column) && (part_way || !judge.is_complete(row, column)) &&
           (scores_all || floors.pass(judge, row, column));
  }
};

/// For a tile that also has the products which count each variant's calls among the shared samples.
struct LdFullJudge {
  static constexpr int most_records = 1;

  LdScorer scorer;
  MatrixRef<const std::int32_t> signs;
  MatrixRef<const std::int32_t> shared;
  MatrixRef<const std::int32_t> x_lows;
  MatrixRef<const std::int32_t> x_highs;
  MatrixRef<const std::int32_t> y_lows;
  MatrixRef<const std::int32_t> y_highs;

  template <class T>
  [[nodiscard]] constexpr SharedSums<T> sums(Index row, Index column) const {
    return {static_cast<T>(shared(row, column)),
            static_cast<T>(x_highs(row, column) - x_lows(row, column)),
            static_cast<T>(y_highs(row, column) - y_lows(row, column)),
            static_cast<T>(x_highs(row, column) + x_lows(row, column)),
            static_cast<T>(y_highs(row, column) + y_lows(row, column)),
            static_cast<T>(signs(row, column))};
  }

  [[nodiscard]] constexpr bool passes_all() const { return scorer.least <= 0; }
  [[nodiscard]] constexpr auto numbers(Index row, Index column) const { return scorer.numbers(row, column); }

  template <class Floor = NoFloor>
  [[nodiscard]] constexpr bool passes(Index row, Index column, Floor floor = {}) const {
    const SharedSums<float> own = sums<float>(row, column);
    const float share = 1 / (own.samples + 0x1p-30F);
    const auto adjusted = static_cast<float>(scorer.is_adjusted());
    const auto either = [&](float if_adjusted, float plain) {
      return adjusted * if_adjusted + (1 - adjusted) * plain;
    };
    const float product = own.centred_product(either(scorer.xs.terms(LdTerm::mean, row), own.x * share),
                                              either(scorer.ys.terms(LdTerm::mean, column), own.y * share));
    return scorer.may_pass(
        row, column, LdScorer::magnitude(product) + scorer.slack(),
        either(scorer.xs.terms(LdTerm::spread, row), own.xx - own.x * own.x * share - scorer.slack()),
        either(scorer.ys.terms(LdTerm::spread, column), own.yy - own.y * own.y * share - scorer.slack()),
        own.samples, floor);
  }

  template <class Findings>
  KOKKOS_FUNCTION void score(Index row, Index column, Findings& findings) const {
    scorer.score(row, column, [&] { return sums<Index>(row, column); }, findings);
  }
};

}  // namespace komet::detail
