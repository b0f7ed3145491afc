#pragma once

#include <komet/comm/communicator.hpp>
#include <komet/core/index.hpp>

namespace komet::detail {

/// The grid for a run that names none. `memory` is one rank's budget.
Grid choose_grid(int ranks, Index vectors, Index bytes_per_vector, Index memory);

/// Throws `UsageError` unless the grid has just so many ranks.
void check_grid(const Grid& grid, int ranks);

}  // namespace komet::detail
