#pragma once

#include <array>

#include <komet/core/detail/host_tasks.hpp>
#include <komet/metrics/detail/kernels/kernel.hpp>
#include <komet/metrics/detail/ps/value_block.hpp>
#include <komet/metrics/settings.hpp>

namespace komet::detail {

/// On the host, writes a tile's distances from `TileOverlaps::multiply_in_floats`.
///
/// Its 14 roundings, 2 for an input of doubles and half of one for the value come to 16.5 x 2^-24, which is
/// under 1e-6.
inline void write_distances(const ValueStrip<float>& rows, const ValueStrip<float>& columns,
                            const Tile<double>& overlaps, const DistanceList& list) {
  for_each_on_host("komet::ps::distances", overlaps.sums.rows, [&](Index row) {
    for (Index column = clamp_to(row + overlaps.lead + 1, overlaps.sums.columns);
         column < overlaps.sums.columns; ++column) {
      const double total = rows.sums[row].sum + columns.sums[column].sum;
      if (total == 0) continue;
      double value = ps_value<2>(overlaps.sums(row, column), total);
      // Equal vectors must be 0 apart, and a sum may have overflowed.
      if (value > 1 - 1e-4) {
        const std::array pair{rows.values.row(row), columns.values.row(column)};
        value = ps_value<2>(sum_overlap(pair, rows.values.columns), total);
      }
      const auto [first, second] = sorted(std::array{rows.numbers[row], columns.numbers[column]});
      list.at(first, second) = 1 - double{static_cast<float>(value)};
    }
  });
}

}  // namespace komet::detail
