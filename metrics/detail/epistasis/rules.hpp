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

/// r squared of the two genotypes in these samples, with the sign of r. It is 0 if either does not vary.
constexpr double signed_linkage(const ByCell<double>& counts) {
  ByGenotype<double> rows{};
  ByGenotype<double> columns{};
  KOMET_UNROLL
  for (int cell = 0; cell < 9; ++cell) {
    rows[cell / 3] += counts[cell];
    columns[cell % 3] += counts[cell];
  }
  const auto spread = [](const ByGenotype<double>& of) {
    return of[1] * (of[0] + of[2]) + 4 * of[0] * of[2];
  };
  const double covariance = (rows[0] + rows[1] + rows[2]) * (counts[0] + counts[8] - counts[2] - counts[6]) -
                            (rows[2] - rows[0]) * (columns[2] - columns[0]);
  const double spreads = spread(rows) * spread(columns);
  return spreads > 0 ? covariance * greater(covariance, -covariance) / spreads : 0;
}

/// Two linked variants can together stand for a third, whose own effect then looks like their interaction.
///
/// For near ones, any correlation that chance does not explain is enough. Others need a strong one in both
/// groups, since ancestry correlates most variants a little, and an interaction does so among the cases.
constexpr bool is_in_linkage(const StatusTable<double>& table, bool is_near) {
  constexpr double rarely_by_chance = 10.83;  // Chi-squared at a p of 0.001.
  constexpr double strong = 0.1;
  ByCell<double> all{};
  double samples = 0;
  KOMET_UNROLL
  for (int cell = 0; cell < 9; ++cell) samples += all[cell] = table.total(cell);
  const double overall = signed_linkage(all);
  const double sign = overall < 0 ? -1 : 1;
  return sign * overall * samples >= rarely_by_chance &&
         (is_near ||
          lesser(sign * signed_linkage(table.controls), sign * signed_linkage(table.cases)) >= strong);
}

}  // namespace komet::detail
