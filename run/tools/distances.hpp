#pragma once

#include <vector>

#include <komet/run/run.hpp>

namespace komet {

/// The Bray-Curtis distances, 1 minus PS, of the pairs (0, 1), (0, 2), ..., (1, 2), ... of a dataset that was
/// opened for `Ps`. A pair that the search gives no record is NaN. Only rank 0 gets them.
std::vector<double> pair_distances(const Dataset& data, const Search& search = {},
                                   const Observer& observer = {});

}  // namespace komet
