#pragma once

#include <algorithm>
#include <array>
#include <limits>
#include <vector>

#include <komet/metrics/detail/tables/formula.hpp>

namespace komet::detail {

/// A cell's class is its number of high alleles.
constexpr int class_of(int cell) { return (cell & 1) + (cell >> 1 & 1) + (cell >> 2); }

/// The sum of the all-low and all-high cells comes after the classes.
template <int way>
inline constexpr int sum_class = way + 1;

template <int way, class T>
using ByClass = std::array<T, way + 2>;

/// The exact rule for which cells of a table are kept.
template <int way>
struct TableThresholds {
  ByClass<way, double> by_class{};

  /// From a `Selection`'s list, which has been checked.
  explicit TableThresholds(const std::vector<double>& list) {
    constexpr double infinity = std::numeric_limits<double>::infinity();
    by_class.fill(list.empty() || list[0] < 0 ? -infinity : list[0]);
    by_class.back() = infinity;
    if (list.size() > 1 && list[0] >= 0) std::ranges::copy(list, by_class.begin());
  }

  [[nodiscard]] constexpr bool keeps(const Table<way, float>& values, int cell) const {
    if (values[cell] > by_class[class_of(cell)]) return true;
    const float low = values[0];
    const float high = values[cell_count<way> - 1];
    return class_of(cell) % way == 0 && low > 0 && high > 0 && low + high > by_class[sum_class<way>];
  }

  /// What a table needs to reach, in some class, for a cell of at least `floor` to be kept. It leaves room
  /// for the relative errors of a screen or a bound: 2^-24 from each of the factors, the products and the
  /// value itself.
  [[nodiscard]] ByClass<way, double> least(double floor) const {
    ByClass<way, double> least = by_class;
    for (double& limit : least) limit = std::max(limit, floor) * (1 - 0x1p-18);
    return least;
  }
};

}  // namespace komet::detail
