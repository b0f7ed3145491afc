#pragma once

// A whole search, as the command does it. Nothing here includes Kokkos or MPI: a `Runtime` starts the first,
// and a `Launch` (<komet/comm/launch.hpp>) the second, unless the program has started them itself.

#include <komet/comm/runtime.hpp>
#include <komet/core/error.hpp>
#include <komet/run/dataset.hpp>
#include <komet/run/observer.hpp>
#include <komet/run/outcome.hpp>
#include <komet/run/output.hpp>
#include <komet/run/search.hpp>
#include <komet/run/store.hpp>

namespace komet {

/// Times the search on a random part of the dataset, for under a second or so. A small dataset is searched
/// whole. Shuffles are taken to cost as much as the search, and with a `Shuffling::target` nothing is taken
/// to be pruned.
Estimate estimate(const Dataset& data, const Search& search);

/// Throws `UsageError` for settings that are wrong in themselves, `Cancelled` if the observer asks, and
/// otherwise `Error`. With several ranks, all throw if one does.
Outcome run(const Dataset& data, const Search& search, const Output& output, const Observer& observer = {});

/// The same for one search of a file, as the command does it. It finds a wrong setting or a bad name before
/// the long read, spills to the output's disk, and frees the labels as soon as the output has them.
Outcome run(const DataRequest& data, const Search& search, const Output& output,
            const Observer& observer = {});

}  // namespace komet
