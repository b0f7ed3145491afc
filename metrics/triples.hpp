#pragma once

#include <komet/metrics/pairs.hpp>

namespace komet {

/// `find_pairs`, for every triple of the source's vectors.
Summary find_triples(const Kokkos::DefaultExecutionSpace& space, const CallSource& source, const Ccc& metric,
                     const Selection& selection, const ResultSink& sink, const Tuning& tuning = {});
Summary find_triples(const Kokkos::DefaultExecutionSpace& space, const CallSource& source, const Duo& metric,
                     const Selection& selection, const ResultSink& sink, const Tuning& tuning = {});
Summary find_triples(const Kokkos::DefaultExecutionSpace& space, const BlockSource<float>& source,
                     const Ps& metric, const Selection& selection, const ResultSink& sink,
                     const Tuning& tuning = {});
Summary find_triples(const Kokkos::DefaultExecutionSpace& space, const BlockSource<double>& source,
                     const Ps& metric, const Selection& selection, const ResultSink& sink,
                     const Tuning& tuning = {});

}  // namespace komet
