#pragma once

// The two rules that withhold a pair whose G is no sign of interaction. docs/epistasis.md measures them.

#include <komet/metrics/detail/epistasis/fit.hpp>

namespace komet::detail {

/// What a cell's part of G is to be divided by. A cell with few cases or few controls adds too much, and this
/// is Williams's correction for a binomial count. It is half as large again, since his is for the mean of G,
/// and the far tail needs more.
constexpr double sparse_discount(const StatusTable<double>& fit, int cell) {
  constexpr double ample = 20;
  const double fewer = lesser(fit.controls[cell], fit.cases[cell]);
  if (fewer <= 0 || fewer >= ample) return 1;
  return 1 + (1 / fit.controls[cell] + 1 / fit.cases[cell] - 1 / fit.total(cell)) / 4;
}

/// The degrees of freedom of the discounted G. A cell of one sample or none is as good as absent from it.
constexpr int sparse_degrees(const StatusTable<double>& table, int df) {
  KOMET_UNROLL
  for (int cell = 0; cell < 9; ++cell) {
    const int row = cell - cell % 3;
    const int column = cell % 3;
    df -= int{table.total(cell) < 2 && table.total(row) + table.total(row + 1) + table.total(row + 2) > 0 &&
              table.total(column) + table.total(column + 3) + table.total(column + 6) > 0};
  }
  return greater(df, 1);
}

/// The correlation of the two genotypes in one group.
struct GroupLinkage {
  double samples = 0;
  double signed_square = 0;  ///< r squared, with the sign of r. It is 0 if either genotype does not vary.

  constexpr explicit GroupLinkage(const ByCell<double>& counts) {
    ByGenotype<double> rows{};
    ByGenotype<double> columns{};
    KOMET_UNROLL
    for (int cell = 0; cell < 9; ++cell) {
      samples += counts[cell];
      rows[cell / 3] += counts[cell];
      columns[cell % 3] += counts[cell];
    }
    const auto spread = [](const ByGenotype<double>& of) {
      return of[1] * (of[0] + of[2]) + 4 * of[0] * of[2];
    };
    const double covariance = samples * (counts[0] + counts[8] - counts[2] - counts[6]) -
                              (rows[2] - rows[0]) * (columns[2] - columns[0]);
    const double spreads = spread(rows) * spread(columns);
    if (spreads > 0) signed_square = covariance * greater(covariance, -covariance) / spreads;
  }

  /// Whether r is two standard errors from 0, and its square at least `least`.
  [[nodiscard]] constexpr bool shows(double least) const {
    const double square = greater(signed_square, -signed_square);
    return square * samples >= 4 && square >= least;
  }
};

/// Linkage shows alike in cases and in controls. An interaction makes a correlation in only one group, or
/// opposite ones. Variants that are not near need more, since ancestry alone correlates most of them a
/// little.
constexpr bool is_in_linkage(const StatusTable<double>& table, bool is_near) {
  const GroupLinkage controls(table.controls);
  const GroupLinkage cases(table.cases);
  const double least = is_near ? 0 : 0.1;
  return controls.signed_square * cases.signed_square > 0 && controls.shows(least) && cases.shows(least);
}

}  // namespace komet::detail
