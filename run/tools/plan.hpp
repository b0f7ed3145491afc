#pragma once

#include <optional>

#include <komet/metrics/forecast.hpp>
#include <komet/metrics/metrics.hpp>
#include <komet/run/dataset.hpp>
#include <komet/run/observer.hpp>
#include <komet/run/search.hpp>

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
  std::optional<Index> memory{};       ///< Default: most of what this process may use.
  std::optional<Grid> grid{};          ///< Default: as a run would choose.
  std::optional<Index> card_memory{};  ///< That of each rank's GPU. Unset for ranks on CPUs.
};

struct Plan {
  Index blocks = 0;
  double input_bytes = 0;
  Forecast asked;
  Forecast best;  ///< On the quickest of all grids.
};

/// The plan of a search, with what its input showed.
struct SearchPlan {
  PlanRequest request;  ///< With the job and the rate filled in.
  Plan plan;
  std::optional<Estimate> trial{};  ///< Its `bytes` are those of a store.
  double text_bytes = 0;            ///< Of the trial's rows as text. Only rank 0 has them.
};

/// `komet plan`. It needs no `Runtime`.
Plan plan_job(const PlanRequest& request);

/// The same for a search of a dataset, which give the metric, the way and the sizes in place of `request`. It
/// makes the trial of `estimate` if the request has no rate, or if the search has thresholds or a `top`.
SearchPlan plan_search(const Dataset& data, const Search& search, const PlanRequest& request = {});

}  // namespace komet
