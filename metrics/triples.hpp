#pragma once

#include <komet/metrics/pairs.hpp>

namespace komet {

/// `find_pairs`, for every triple of the source's vectors.
template <VectorElement Element>
Summary find_triples(const Kokkos::DefaultExecutionSpace& space, const BlockSource<Element>& source,
                     const Metric& metric, const Selection& selection, const ResultSink& sink,
                     const Tuning& tuning = {});

}  // namespace komet
