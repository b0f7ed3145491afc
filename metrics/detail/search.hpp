#pragma once

// The searches for the rest of Komet: on the default execution space, and without Kokkos's headers.

#include <komet/comm/detail/unit_list.hpp>
#include <komet/core/block_source.hpp>
#include <komet/core/record.hpp>
#include <komet/metrics/metrics.hpp>
#include <komet/metrics/settings.hpp>
#include <komet/metrics/summary.hpp>

namespace komet::detail {

/// `find_pairs` for a `way` of 2, and `find_triples` for 3. The summary is that of the units done.
template <VectorElement Element>
Summary search(int way, const BlockSource<Element>& source, const Metric& metric, const Selection& selection,
               const ResultSink& sink, const Tuning& tuning, const UnitList* list = nullptr);

}  // namespace komet::detail
