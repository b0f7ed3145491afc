#pragma once

#include <span>
#include <vector>

#include <komet/core/index.hpp>

namespace komet::detail {

/// Finds the values that would stand at given ranks if a vector were sorted.
///
/// `std::nth_element` spends its time on mispredicted branches. So, after Floyd and Rivest (1975), a small
/// sample brackets each rank, and a pass without branches leaves it only the values inside the bracket. The
/// sample affects the speed and never the answer.
class RankFinder {
 public:
  /// Takes the values that are not NaN, and returns their number.
  Index assign(std::span<const double> values);

  /// `rank` counts from 0.
  double value_at(Index rank);

 private:
  std::vector<double> values_;
  std::vector<double> sample_;
  std::vector<double> inside_;
};

}  // namespace komet::detail
