#pragma once

// A model of what a run into a store will take. docs/clusters.md gives its terms, and how well it fits.

#include <optional>

#include <komet/comm/communicator.hpp>
#include <komet/core/index.hpp>

namespace komet::detail {

struct ModelJob {
  int way = 2;
  Index vectors = 0;
  Index samples = 0;
  Index vector_bytes = 0;
  Index blocks = 1;
};

/// All but `ranks` are one rank's.
struct ModelMachine {
  int ranks = 1;
  Index memory = 0;  ///< As `Tuning::memory`.
  double comparisons_per_second = 0;
  double link_bytes_per_second = 0;
  double read_bytes_per_second = 0;
};

/// Sizes and times are those of the busiest rank.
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

/// Without a `chosen` grid, for the one that a run would choose.
Forecast forecast(const ModelJob& job, const ModelMachine& machine, std::optional<Grid> chosen = {});

/// For the quickest of all grids.
Forecast best_forecast(const ModelJob& job, const ModelMachine& machine);

}  // namespace komet::detail
