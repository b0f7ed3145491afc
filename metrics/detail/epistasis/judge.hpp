#pragma once

// Screening and scoring one tile of epistasis.

#include <array>
#include <cstdint>

#include <komet/metrics/detail/epistasis/rules.hpp>
#include <komet/metrics/detail/epistasis/status_block.hpp>
#include <komet/metrics/detail/selection/findings.hpp>

namespace komet::detail {

/// A group's products are of these planes of the row with these of the column. With no call missing, those of
/// the last plane are the variants' own counts.
inline constexpr std::array table_planes{Plane::low, Plane::high, Plane::present};

using GroupProducts = std::array<std::array<MatrixRef<const std::int32_t>, 3>, 3>;

/// Which pairs become records.
struct InteractionCuts {
  Index least_shared;
  double threshold;
  std::array<double, 4> by_df;  ///< What `--max-p` asks G to be above, from 1 degree of freedom up.
  bool keeps_sparse;
  bool keeps_linked;
  const Index* places;  ///< `Selection::linkage_places`, or null.

  /// A variant that has only a chromosome may be near any other there.
  [[nodiscard]] constexpr bool are_near(Index one, Index other) const {
    return places != nullptr && places[one] != unknown_place && places[other] != unknown_place &&
           known_distance(places[one], places[other]) <= near_bases;
  }

  [[nodiscard]] constexpr double cut_for(int df) const {
    return df == 1 ? by_df[0] : df == 2 ? by_df[1] : df == 3 ? by_df[2] : by_df[3];
  }
};

/// An upper bound on G, with no logarithm.
///
/// The fit is the best of all models without interaction, so any other bounds it. Kirkwood's takes a cell's
/// odds from each variant alone. And for a count n with mean m, n ln(n / m) - (n - m) is at most
/// (n - m)^2 / (m + min(n, m)).
constexpr float kirkwood_bound(const StatusTable<std::int32_t>& table, const ByGenotype<float>& row_odds,
                               const ByGenotype<float>& column_odds) {
  float sum = 0;
  KOMET_UNROLL_FULLY
  for (int row = 0; row < 3; ++row) {
    KOMET_UNROLL_FULLY
    for (int column = 0; column < 3; ++column) {
      const auto controls = static_cast<float>(table.controls[3 * row + column]);
      const auto cases = static_cast<float>(table.cases[3 * row + column]);
      const float odds = row_odds[row] * column_odds[column];
      const float spared = 1 / (1 + odds);
      const float fitted_controls = (controls + cases) * spared;
      const float fitted_cases = fitted_controls * odds;
      const float difference = cases - controls * odds;
      const float excess = (greater(difference, -difference) + cases * 0x1p-20F) * spared;
      const float one = fitted_controls + lesser(controls, fitted_controls);
      const float other = fitted_cases + lesser(cases, fitted_cases);
      sum += excess * excess * (one + other) / (one * other + 0x1p-100F);
    }
  }
  return 2 * sum;
}

template <bool is_complete>
struct InteractionJudge {
  static constexpr int most_records = 1;

  StatusStrip xs;  ///< The tile's rows.
  StatusStrip ys;
  std::array<GroupProducts, status_groups> products;
  InteractionCuts cuts;
  /// What the screen must let through with 1, 2 and 4 degrees of freedom, lowered for rounding.
  std::array<float, 3> least;

  /// `x` and `y` are places in `table_planes`, and so `CallCount`s too.
  [[nodiscard]] KOKKOS_FORCEINLINE_FUNCTION std::int32_t product(int group, int x, int y, Index row,
                                                                 Index column) const {
    if (!is_complete || (x < 2 && y < 2)) return products[group][x][y](row, column);
    return y == 2 ? xs.count(group, x, row) : ys.count(group, y, column);
  }

  /// Genotypes are in the order low, middle, high. The margins give the middle ones.
  [[nodiscard]] KOKKOS_FORCEINLINE_FUNCTION ByGenotype<std::int32_t> line(int group, int x, Index row,
                                                                          Index column) const {
    const std::int32_t low = product(group, x, 0, row, column);
    const std::int32_t high = product(group, x, 1, row, column);
    return {low, product(group, x, 2, row, column) - low - high, high};
  }

  [[nodiscard]] KOKKOS_FORCEINLINE_FUNCTION ByCell<std::int32_t> cells(int group, Index row,
                                                                       Index column) const {
    const ByGenotype<std::int32_t> low = line(group, 0, row, column);
    const ByGenotype<std::int32_t> high = line(group, 1, row, column);
    const ByGenotype<std::int32_t> all = line(group, 2, row, column);
    return {low[0],
            low[1],
            low[2],
            all[0] - low[0] - high[0],
            all[1] - low[1] - high[1],
            all[2] - low[2] - high[2],
            high[0],
            high[1],
            high[2]};
  }

  [[nodiscard]] constexpr std::int32_t shared(Index row, Index column) const {
    return is_complete ? xs.count(0, CallCount::present, row) + xs.count(1, CallCount::present, row)
                       : products[0][2][2](row, column) + products[1][2][2](row, column);
  }

  [[nodiscard]] constexpr bool passes_all() const { return least[2] <= 0; }

  [[nodiscard]] KOKKOS_FORCEINLINE_FUNCTION bool passes(Index row, Index column) const {
    const StatusTable<std::int32_t> table{cells(0, row, column), cells(1, row, column)};
    const float most = kirkwood_bound(table, {xs.odds(0, row), xs.odds(1, row), xs.odds(2, row)},
                                      {ys.odds(0, column), ys.odds(1, column), ys.odds(2, column)});
    const int df = table.degrees_of_freedom();
    // No short-circuit, so that the loop around this vectorizes.
    return (int{shared(row, column) < cuts.least_shared} | int{df == 0} |
            (int{df == 1} & int{most >= least[0]}) | (int{df == 2} & int{most >= least[1]}) |
            int{most >= least[2]}) != 0;
  }

  template <class Findings>
  KOKKOS_FUNCTION void score(Index row, Index column, Findings& findings) const {
    const Index x = xs.numbers[row];
    const Index y = ys.numbers[column];
    if (!findings.admits(std::array{x, y})) return;
    const StatusTable<std::int32_t> counts{cells(0, row, column), cells(1, row, column)};
    const int df = counts.degrees_of_freedom();
    if (df == 0 || shared(row, column) < cuts.least_shared) {
      findings.count(undefined_tally);
      return;
    }
    // The order of the fit's operations fixes its last bit, so the earlier variant always has the rows.
    StatusTable<double> table;
    KOMET_UNROLL
    for (int cell = 0; cell < 9; ++cell) {
      const int turned = cell % 3 * 3 + cell / 3;
      table.controls[cell] = x < y ? counts.controls[cell] : counts.controls[turned];
      table.cases[cell] = x < y ? counts.cases[cell] : counts.cases[turned];
    }
    Record record{.i = lesser(x, y), .j = greater(x, y), .shared = shared(row, column)};
    record.df = df & 7;
    test(table, record, findings);
  }

  template <class Findings>
  KOKKOS_FUNCTION void test(const StatusTable<double>& table, Record record, Findings& findings) const {
    const StatusTable<double> fit = fit_without_interaction(table);
    double value = 0;
    double discounted = 0;
    KOMET_UNROLL
    for (int cell = 0; cell < 9; ++cell) {
      const double part = cell_deviance(table, fit, cell);
      value += part;
      discounted += part / sparse_discount(fit, cell);
    }
    // Less than this is the fit's own error.
    if (value < 1e-9) value = 0;
    if (findings.counts_values()) findings.count_value(value, record.df / 2);
    record.value = static_cast<float>(value);
    if (record.value <= cuts.threshold || record.value <= cuts.cut_for(record.df)) return;

    if (!cuts.keeps_linked && is_in_linkage(table, cuts.are_near(record.i, record.j))) {
      findings.count(linked_tally);
    } else if (!cuts.keeps_sparse &&
               static_cast<float>(discounted) <= cuts.cut_for(sparse_degrees(table, record.df))) {
      findings.count(sparse_tally);
    } else {
      findings.add(record);
    }
  }
};

}  // namespace komet::detail
