#pragma once

#include <komet/core/block_source.hpp>
#include <komet/metrics/metrics.hpp>
#include <komet/metrics/settings.hpp>

namespace komet {

/// Throws `UsageError` if no input could run with these settings. `find_pairs` starts with this check; call
/// it earlier to hear of a mistake before a long read.
/// `way` is 2 for pairs and 3 for triples.
void check_settings(const Metric& metric, const Selection& selection, const Tuning& tuning, int way = 2);

/// Throws `UsageError`, with the highest possible value and its cause, if no value can pass the threshold. It
/// reads the source only if its missing calls or ties could decide that. `find_pairs` and `find_triples` make
/// this check for what `open_ranked` has cut with a neutral middle.
template <VectorElement Element>
void check_reach(int way, const BlockSource<Element>& source, const Metric& metric,
                 const Selection& selection);

}  // namespace komet
