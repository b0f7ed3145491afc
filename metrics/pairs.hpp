#pragma once

#include <Kokkos_Core.hpp>

#include <komet/core/block_source.hpp>
#include <komet/core/record.hpp>
#include <komet/metrics/metrics.hpp>
#include <komet/metrics/settings.hpp>
#include <komet/metrics/summary.hpp>

namespace komet {

/// Compares every pair of the source's vectors on `space`, and streams the selected records to `sink`: in
/// rank order with `Selection::top`, and otherwise in no set order. Throws `UsageError` for settings that
/// `check_settings` refuses and for a source that the metric cannot read, and lets the exceptions of the
/// source and the sink pass.
template <VectorElement Element>
Summary find_pairs(const Kokkos::DefaultExecutionSpace& space, const BlockSource<Element>& source,
                   const Metric& metric, const Selection& selection, const ResultSink& sink,
                   const Tuning& tuning = {});

}  // namespace komet
