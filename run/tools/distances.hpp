#pragma once

#include <span>

#include <komet/run/run.hpp>

namespace komet {

/// Fills in the Bray-Curtis distances, 1 minus PS, of the pairs (0, 1), (0, 2), ..., (1, 2), ... of a dataset
/// that was opened for `Ps`. Two vectors of zeros get NaN. Only rank 0 gives room for them.
///
/// In double precision they are those of `run`. In single precision they are proven to lie within 1e-6 of the
/// truth, and may differ from those of `run` by that much. Of `search`, only the `kernel`, `layout` and
/// `grid` count.
void pair_distances(const Dataset& data, std::span<double> distances, const Search& search = {},
                    const Observer& observer = {});

}  // namespace komet
