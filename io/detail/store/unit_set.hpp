#pragma once

#include <algorithm>
#include <iterator>
#include <map>
#include <vector>

#include <komet/core/index.hpp>

namespace komet::detail {

/// Numbers of work units. Ranks do theirs in long stretches, so millions of them are a few ranges.
class UnitSet {
 public:
  void add(Range units) {
    auto next = ends_.upper_bound(units.begin);
    if (next != ends_.begin() && std::prev(next)->second >= units.begin) --next;
    for (; next != ends_.end() && next->first <= units.end; next = ends_.erase(next)) {
      units = {std::min(units.begin, next->first), std::max(units.end, next->second)};
    }
    if (units.size() > 0) ends_.emplace(units.begin, units.end);
  }

  [[nodiscard]] bool contains(Index unit) const {
    const auto next = ends_.upper_bound(unit);
    return next != ends_.begin() && unit < std::prev(next)->second;
  }

  /// Rising.
  [[nodiscard]] std::vector<Range> ranges() const {
    std::vector<Range> ranges;
    ranges.reserve(ends_.size());
    for (const auto& [begin, end] : ends_) ranges.push_back({begin, end});
    return ranges;
  }

  /// Those of `wanted` that are not here, rising.
  [[nodiscard]] std::vector<Range> missing_from(Range wanted) const {
    std::vector<Range> missing;
    for (const auto& [begin, end] : ends_) {
      if (const Range gap{wanted.begin, std::min(begin, wanted.end)}; gap.size() > 0) missing.push_back(gap);
      wanted.begin = std::max(wanted.begin, end);
    }
    if (wanted.size() > 0) missing.push_back(wanted);
    return missing;
  }

 private:
  std::map<Index, Index> ends_;  ///< By where each range begins. No two touch.
};

inline Index size_of(const std::vector<Range>& ranges) {
  Index size = 0;
  for (const Range& range : ranges) size += range.size();
  return size;
}

}  // namespace komet::detail
