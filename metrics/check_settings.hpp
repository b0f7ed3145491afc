#pragma once

#include <concepts>

#include <komet/core/block_source.hpp>
#include <komet/metrics/metrics.hpp>
#include <komet/metrics/settings.hpp>

namespace komet {

/// Throws `UsageError` if no input could run with these settings. `find_pairs` starts with this check; call
/// it earlier to hear of a mistake before a long read.
/// `way` is 2 for pairs and 3 for triples.
void check_settings(const Ccc& metric, const Selection& selection, const Tuning& tuning, int way);
void check_settings(const Duo& metric, const Selection& selection, const Tuning& tuning, int way);
void check_settings(const Ps& metric, const Selection& selection, const Tuning& tuning, int way);

/// The same for pairs.
void check_settings(const Ccc& metric, const Selection& selection, const Tuning& tuning);
void check_settings(const Duo& metric, const Selection& selection, const Tuning& tuning);
void check_settings(const Ps& metric, const Selection& selection, const Tuning& tuning);

/// Throws `UsageError`, with the highest possible value and its cause, if no value can pass the threshold. It
/// reads the source only if its missing calls or ties could decide that. `find_pairs` and `find_triples` make
/// this check for what `open_ranked` has cut with a neutral middle.
void check_reach(int way, const CallSource& source, const Ccc& metric, const Selection& selection);
void check_reach(int way, const CallSource& source, const Duo& metric, const Selection& selection);
template <std::floating_point Real>
void check_reach(int way, const BlockSource<Real>& source, const Ps& metric, const Selection& selection);

}  // namespace komet
