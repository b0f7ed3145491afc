#pragma once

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

}  // namespace komet
