#pragma once

#include <algorithm>
#include <map>
#include <set>
#include <utility>
#include <vector>

#include <komet/core/record.hpp>

namespace komet::test {

/// What `Selection::neighbors` leaves of a search's records, by sorting each vector's pairs.
inline std::vector<Record> nearest_of(std::vector<Record> records, Index wanted) {
  std::ranges::sort(records, in_rank_order);
  std::set<std::pair<Index, Index>> seen;
  std::map<Index, Index> met;
  std::vector<Record> kept;
  // Among equal values, rank order takes any one vector's partners by rising number.
  for (const Record& record : records) {
    if (!seen.emplace(record.i, record.j).second) continue;
    if (std::min(met[record.i]++, met[record.j]++) < wanted) kept.push_back(record);
  }
  std::ranges::sort(kept, in_index_order);
  return kept;
}

}  // namespace komet::test
