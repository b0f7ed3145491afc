#pragma once

#include <vector>

#include <komet/analysis/detail/tally.hpp>

namespace komet::detail {

struct RateRequest {
  const RoundSearch& search;
  const Permutations& permutations;
  const Selection& selection;  ///< With cuts, which say whether the rates are by score.
  const Tuning& tuning;
  ByDistance<double> tuples;  ///< A class without any gets no rows.
  double largest_value;
};

/// Does the rounds, and gives each class's false discovery rate at rising thresholds. Collective.
ByDistance<std::vector<FdrRow>> tabulate_rates(const RateRequest& request);

}  // namespace komet::detail
