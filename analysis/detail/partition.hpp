#pragma once

#include <span>
#include <vector>

#include <komet/core/index.hpp>

namespace komet::detail {

/// A point for each sample.
struct Points {
  Index dimensions = 0;
  std::vector<double> coordinates{};  ///< Point after point.

  [[nodiscard]] std::span<const double> operator[](Index sample) const {
    return std::span(coordinates).subspan(sample * dimensions, dimensions);
  }
};

/// Divides some samples into at most so many parts whose points lie close together. It makes one cut after
/// another, each the one that takes most from the squared distances within parts. Unlike a cut at the median,
/// that falls into the gap between two populations, and sets outliers apart.
std::vector<std::vector<Index>> partition(const Points& points, std::vector<Index> samples, Index most_parts);

}  // namespace komet::detail
