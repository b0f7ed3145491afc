#pragma once

#include <span>
#include <vector>

#include <komet/core/index.hpp>

namespace komet {

/// So many of a group's samples.
struct Proportion {
  Index count = 0;
  Index total = 0;

  friend constexpr bool operator==(const Proportion&, const Proportion&) = default;
};

struct Association {
  /// The sample odds ratio and Woolf's 95% interval, with a half added to each cell if one is 0. All three
  /// are NaN if a group is empty, or if no sample or every sample is counted.
  double odds_ratio = 0;
  double low = 0;
  double high = 0;
  double p = 1;  ///< Of Fisher's exact test, two-sided.
};

/// The odds ratio is above 1 if `group` has the larger proportion.
Association compare_proportions(Proportion group, Proportion others);

/// Benjamini and Hochberg's q-values, in the same order.
std::vector<double> adjust_p_values(std::span<const double> p);

}  // namespace komet
