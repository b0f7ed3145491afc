#pragma once

#include <komet/io/detail/files/file.hpp>
#include <komet/io/detail/synthetic/workloads.hpp>

namespace komet::detail {

/// A float32 array of unrelated rows, each at its own level, except that the second of each group is the
/// first with 1 added to 5% of its cells. A missing cell is NaN.
void write_npy(const Workload& workload, File& file);

}  // namespace komet::detail
