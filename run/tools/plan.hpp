#pragma once

#include <optional>

#include <komet/metrics/forecast.hpp>
#include <komet/metrics/metrics.hpp>

namespace komet {

/// A job, and the machine for it. Rates and memory are one rank's.
struct PlanRequest {
  Metric metric{};
  int way = 2;
  Index vectors = 0;
  Index samples = 0;
  bool double_precision = false;
  std::optional<Index> blocks{};  ///< Default: as a new store has.

  int ranks = 1;
  double comparisons_per_second = 0;
  double link_bytes_per_second = 0x1p30;
  double read_bytes_per_second = 0x1p30;
  std::optional<Index> memory{};  ///< Default: most of what this process may use.
  std::optional<Grid> grid{};     ///< Default: as a run would choose.
};

struct Plan {
  Index blocks = 0;
  double input_bytes = 0;
  Forecast asked;
  Forecast best;  ///< On the quickest of all grids.
};

/// `komet plan`. It needs no `Runtime`.
Plan plan_job(const PlanRequest& request);

}  // namespace komet
