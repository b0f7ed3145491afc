#pragma once

// A model of what a run into a store will take. docs/clusters.md gives its terms, and how well it fits.

#include <optional>

#include <komet/comm/communicator.hpp>
#include <komet/core/index.hpp>
#include <komet/metrics/forecast.hpp>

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
  std::optional<Index> card_memory{};  ///< Unset on CPUs.
};

/// Without a `chosen` grid, for the one that a run would choose.
Forecast forecast(const ModelJob& job, const ModelMachine& machine, std::optional<Grid> chosen = {});

/// For the quickest of all grids.
Forecast best_forecast(const ModelJob& job, const ModelMachine& machine);

}  // namespace komet::detail
