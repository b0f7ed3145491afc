#include <algorithm>
#include <array>
#include <cmath>
#include <functional>
#include <limits>
#include <numeric>

#include <komet/analysis/statistics.hpp>
#include <komet/core/error.hpp>

namespace komet {
namespace {

/// Row by row.
using Table = std::array<double, 4>;

/// The table with the same margins whose first cell is larger by `step`.
Table shifted(const Table& table, double step) {
  return {table[0] + step, table[1] - step, table[2] - step, table[3] + step};
}

/// Sums the chances of the tables that are no likelier than this one. Each follows from its neighbour's,
/// outward from the likeliest, which keeps the digits that a difference of log-factorials would lose.
double fisher_p(const Table& seen) {
  const auto [a, b, c, d] = seen;
  const Table likeliest = shifted(seen, std::floor((a + b + 1) * (a + c + 1) / (a + b + c + d + 2)) - a);
  std::vector<double> weights{1};
  double seen_weight = likeliest == seen ? 1 : 0;
  for (const double step : {1, -1}) {
    double weight = 1;
    for (Table table = likeliest; weight >= std::numeric_limits<double>::min();) {
      const Table next = shifted(table, step);
      weight *=
          step > 0 ? table[1] * table[2] / (next[0] * next[3]) : table[0] * table[3] / (next[1] * next[2]);
      weights.push_back(weight);
      table = next;
      if (table == seen) seen_weight = weight;
    }
  }
  // Rounding must not part tables that are equally likely.
  const double limit = seen_weight * (1 + 1e-10);
  double all = 0;
  double extreme = 0;
  for (const double weight : weights) {
    all += weight;
    if (weight <= limit) extreme += weight;
  }
  return seen_weight == 0 ? 0 : extreme / all;
}

}  // namespace

Association compare_proportions(Proportion group, Proportion others) {
  Table table{static_cast<double>(group.count), static_cast<double>(group.total - group.count),
              static_cast<double>(others.count), static_cast<double>(others.total - others.count)};
  if (std::ranges::min(table) < 0) throw UsageError("a proportion's count must lie between 0 and its total");
  auto& [a, b, c, d] = table;
  if (a + b == 0 || c + d == 0 || a + c == 0 || b + d == 0) {
    constexpr double undefined = std::numeric_limits<double>::quiet_NaN();
    return {undefined, undefined, undefined, 1};
  }

  const double p = fisher_p(table);
  if (std::ranges::min(table) == 0) {
    for (double& cell : table) cell += 0.5;
  }
  constexpr double normal_quantile = 1.959963984540054;
  const double ratio = a * d / (b * c);
  const double factor = std::exp(normal_quantile * std::sqrt(1 / a + 1 / b + 1 / c + 1 / d));
  return {ratio, ratio / factor, ratio * factor, p};
}

std::vector<double> adjust_p_values(std::span<const double> p) {
  if (!std::ranges::all_of(p, [](double value) { return value >= 0 && value <= 1; })) {
    throw UsageError("p-values must lie between 0 and 1");
  }
  std::vector<std::size_t> order(p.size());
  std::iota(order.begin(), order.end(), 0);
  std::ranges::sort(order, std::greater(), [&](std::size_t test) { return p[test]; });
  std::vector<double> q(p.size());
  const auto tests = static_cast<double>(p.size());
  double rank = tests;
  double least = 1;
  for (const std::size_t test : order) q[test] = least = std::min(least, p[test] * tests / rank--);
  return q;
}

}  // namespace komet
