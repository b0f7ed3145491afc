#pragma once

// The fit of a 3 x 3 x 2 table that has all three two-way margins and no interaction.
//
// That is a logistic model: the odds of being a case are a factor for the row times one for the column.
// Newton's method finds it in a few steps, where iterative proportional fitting can take thousands.

#include <array>

#include <komet/core/detail/exact_math.hpp>
#include <komet/core/index.hpp>

namespace komet::detail {

/// A cell is a pair of genotypes, numbered 3 x the first variant's + the second's.
template <class T>
using ByCell = std::array<T, 9>;

template <class T>
using ByGenotype = std::array<T, 3>;

template <class T>
struct StatusTable {
  ByCell<T> controls{};
  ByCell<T> cases{};

  [[nodiscard]] constexpr T total(int cell) const { return controls[cell] + cases[cell]; }

  /// (rows - 1) (columns - 1), of the genotypes that occur; 0 unless both cases and controls do too.
  [[nodiscard]] constexpr int degrees_of_freedom() const {
    int rows = -1;
    int columns = -1;
    T all_controls = 0;
    T all_cases = 0;
    KOMET_UNROLL_FULLY
    for (int line = 0; line < 3; ++line) {
      rows += int{total(3 * line) + total(3 * line + 1) + total(3 * line + 2) > 0};
      columns += int{total(line) + total(line + 3) + total(line + 6) > 0};
      all_controls += controls[line] + controls[line + 3] + controls[line + 6];
      all_cases += cases[line] + cases[line + 3] + cases[line + 6];
    }
    return rows * columns * int{all_controls > 0} * int{all_cases > 0};
  }
};

/// A bit for each cell whose fitted odds are finite. The fit tends to the counts themselves in the others,
/// which so add nothing to G.
///
/// Draw an arrow from a cell's row to its column if it has a case, and back if it has a control. The odds can
/// grow without limit just where an arrow lies on no cycle.
constexpr int finite_cells(const StatusTable<double>& table) {
  std::array<int, 6> reach{1, 2, 4, 8, 16, 32};
  KOMET_UNROLL
  for (int cell = 0; cell < 9; ++cell) {
    reach[cell / 3] |= int{table.cases[cell] > 0} << (3 + cell % 3);
    reach[3 + cell % 3] |= int{table.controls[cell] > 0} << cell / 3;
  }
  KOMET_UNROLL
  for (int via = 0; via < 6; ++via) {
    KOMET_UNROLL
    for (int from = 0; from < 6; ++from) reach[from] |= (reach[from] >> via & 1) * reach[via];
  }
  int finite = 0;
  KOMET_UNROLL
  for (int cell = 0; cell < 9; ++cell)
    finite |= int{table.total(cell) > 0 && reach[cell / 3] == reach[3 + cell % 3]} << cell;
  return finite;
}

/// What one step of Newton's method adds to the logarithms of the factors.
struct NewtonStep {
  ByGenotype<double> rows{};
  ByGenotype<double> columns{};
  double gain = 0;  ///< By how much it should lower G.

  /// Of each cell: the variance of its cases, and their excess over the fit.
  constexpr NewtonStep(const ByCell<double>& variances, const ByCell<double>& excesses) {
    // Without the rows, the columns are three nodes of a circuit. `links[c]` joins the two other than c.
    ByGenotype<double> links{};
    ByGenotype<double> currents{};
    ByGenotype<double> inverses{};
    KOMET_UNROLL
    for (int row = 0; row < 3; ++row) {
      const int first = 3 * row;
      const double variance = variances[first] + variances[first + 1] + variances[first + 2];
      inverses[row] = variance > 0 ? 1 / variance : 0;
      rows[row] = (excesses[first] + excesses[first + 1] + excesses[first + 2]) * inverses[row];
      KOMET_UNROLL
      for (int column = 0; column < 3; ++column) {
        links[column] +=
            variances[first + (column + 1) % 3] * variances[first + (column + 2) % 3] * inverses[row];
        currents[column] += excesses[first + column] - variances[first + column] * rows[row];
      }
    }
    if (const double trees = links[0] * links[1] + links[0] * links[2] + links[1] * links[2]; trees > 0) {
      columns[1] = ((links[0] + links[1]) * currents[1] + links[0] * currents[2]) / trees;
      columns[2] = (links[0] * currents[1] + (links[0] + links[2]) * currents[2]) / trees;
    } else if (links[2] > 0) {
      columns[1] = currents[1] / links[2];
    } else if (links[0] + links[1] > 0) {
      columns[2] = currents[2] / (links[0] + links[1]);
    }
    KOMET_UNROLL
    for (int cell = 0; cell < 9; ++cell)
      rows[cell / 3] -= variances[cell] * columns[cell % 3] * inverses[cell / 3];
    KOMET_UNROLL
    for (int cell = 0; cell < 9; ++cell) gain += excesses[cell] * (rows[cell / 3] + columns[cell % 3]);
  }
};

/// The fitted counts. Outside `finite_cells`, they are the table's own.
constexpr StatusTable<double> fit_without_interaction(const StatusTable<double>& table) {
  // A step that changes no cell's log odds by more than 1.79 is sure to lower G (Bach, 2010).
  constexpr double longest_step = 1.5;
  constexpr int most_steps = 200;
  const int finite = finite_cells(table);
  StatusTable<double> fit = table;
  ByGenotype<double> rows{1, 1, 1};
  ByGenotype<double> columns{1, 1, 1};
  for (int turn = 0; turn < most_steps; ++turn) {
    ByCell<double> variances{};
    ByCell<double> excesses{};
    KOMET_UNROLL
    for (int cell = 0; cell < 9; ++cell) {
      if ((finite >> cell & 1) == 0) continue;
      const double odds = rows[cell / 3] * columns[cell % 3];
      const double spared = 1 / (1 + odds);
      fit.controls[cell] = table.total(cell) * spared;
      fit.cases[cell] = fit.controls[cell] * odds;
      variances[cell] = fit.cases[cell] * spared;
      excesses[cell] = (table.cases[cell] - table.controls[cell] * odds) * spared;
    }
    const NewtonStep step(variances, excesses);
    if (step.gain < 1e-11) break;
    double longest = longest_step;
    KOMET_UNROLL
    for (int cell = 0; cell < 9; ++cell) {
      const double change = step.rows[cell / 3] + step.columns[cell % 3];
      if ((finite >> cell & 1) != 0) longest = greater(longest, greater(change, -change));
    }
    KOMET_UNROLL
    for (int line = 0; line < 3; ++line) {
      rows[line] *= rough_exp(step.rows[line] * (longest_step / longest));
      columns[line] *= rough_exp(step.columns[line] * (longest_step / longest));
    }
  }
  return fit;
}

/// A cell's part of G, which is 0 or more.
constexpr double cell_deviance(const StatusTable<double>& table, const StatusTable<double>& fit, int cell) {
  const auto term = [](double seen, double fitted) {
    return seen == 0 ? 0 : 2 * seen * exact_log_ratio(seen, fitted);
  };
  return term(table.controls[cell], fit.controls[cell]) + term(table.cases[cell], fit.cases[cell]);
}

}  // namespace komet::detail
