#pragma once

#include <komet/comm/communicator.hpp>
#include <komet/core/index.hpp>

namespace komet {

/// What a run into a store will take, by a model. Sizes and times are those of the busiest rank.
struct Forecast {
  Grid grid;
  Index units = 0;
  Index units_per_rank = 0;
  Index step_vectors = 0;  ///< Of each block, at once.
  double comparisons = 0;  ///< Of the whole job.

  double share_bytes = 0;  ///< Its own part of the input.
  bool keeps_share = false;
  double memory_bytes = 0;
  double read_bytes = 0;
  double received_bytes = 0;
  double summed_bytes = 0;  ///< Of tiles, with the ranks that have the other samples.

  double compare_seconds = 0;
  double read_seconds = 0;
  double wait_seconds = 0;

  [[nodiscard]] double seconds() const { return compare_seconds + read_seconds + wait_seconds; }
};

}  // namespace komet
