#pragma once

#include <functional>
#include <vector>

#include <komet/core/histogram.hpp>
#include <komet/core/index.hpp>

namespace komet::detail {

/// What one work unit counted.
struct UnitCounts {
  Index compared = 0;
  Index undefined = 0;
  Histogram histogram{};
  Index linked = 0;  ///< As in `Summary`.
  Index sparse = 0;
};

/// Has a run do chosen units of a fixed list, and report on each.
///
/// Records then stay on the rank that found them: its sink gets all those of a unit, and then `finish` is
/// called there. Of the ranks that divide the samples, only the first reports. With `Selection::top` K, a
/// unit gives at least its part of the whole job's first K + 1 records, and at most K + 1. With `neighbors`,
/// it gives at least its part of the whole job's.
struct UnitList {
  /// The list is that of `Schedule(way, vectors, blocks)`. With 0, the run chooses one and does all of it.
  Index blocks = 0;
  std::vector<Range> units{};                                   ///< Rising, and the same on every rank.
  std::function<void(Index unit, const UnitCounts&)> finish{};  ///< May be empty.
};

}  // namespace komet::detail
