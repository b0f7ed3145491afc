#pragma once

#include <optional>

#include <komet/comm/detail/exchange.hpp>
#include <komet/comm/detail/process_grid.hpp>
#include <komet/core/block_source.hpp>
#include <komet/metrics/kernels/kernel_list.hpp>
#include <komet/metrics/settings.hpp>

namespace komet::detail {

/// What stays the same throughout a job, on one rank. The settings have been checked.
struct JobContext {
  ExecutionSpace space;
  int way;
  const Selection& selection;
  KernelEntry kernel;
  std::optional<Layout> layout;
  /// Pruning is allowed, exact, and has a threshold or a ranking to go by.
  bool prunes;

  const ProcessGrid& grid;
  Exchange& exchange;
  Index samples;      ///< Of a whole vector.
  Range own_samples;  ///< This rank's part of them, which may be empty.
  Index length;       ///< The elements that hold that part; at least one.

  CallTraits traits;    ///< The source's.
  Index stratum_count;  ///< 0 unless pairs are kept by their score.

  [[nodiscard]] bool divides_samples() const { return grid.shape().fields > 1; }
  [[nodiscard]] bool sorts_blocks() const { return way == 2 && (prunes || !selection.in_second_set.empty()); }
  [[nodiscard]] bool may_stop_part_way() const { return way == 2 && prunes && !divides_samples(); }
};

}  // namespace komet::detail
