#pragma once

#include <functional>
#include <span>
#include <vector>

#include <komet/core/record.hpp>

namespace komet::detail {

/// Records in index order. Each call gives the next few, valid until the next call, and none at the end.
using SortedRun = std::function<std::span<const Record>()>;

/// Streams the records of all the runs to `sink` in index order, in batches of at most `batch_size`.
void merge_runs(std::vector<SortedRun> runs, Index batch_size, const ResultSink& sink);

}  // namespace komet::detail
