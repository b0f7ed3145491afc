#pragma once

#include <string>
#include <vector>

#include <komet/core/index.hpp>

namespace komet {

/// Counts of values, in buckets 0.001 wide from 0 up. The first and last bucket also take what lies beyond.
struct Histogram {
  static constexpr Index buckets_per_unit = 1000;

  std::vector<std::string>
      columns;  ///< `PS`, or the classes of cell: `LL`, `LH`, `HH`, `LL+HH`, or their like for triples.
  std::vector<Index> counts;  ///< Bucket after bucket, each with one count a column.

  [[nodiscard]] Index bucket_count() const {
    return columns.empty() ? 0 : std::ssize(counts) / std::ssize(columns);
  }
  [[nodiscard]] Index count(Index bucket, Index column) const {
    return counts[bucket * std::ssize(columns) + column];
  }

  friend bool operator==(const Histogram&, const Histogram&) = default;
};

}  // namespace komet
