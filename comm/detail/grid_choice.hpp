#pragma once

#include <komet/comm/communicator.hpp>
#include <komet/core/index.hpp>

namespace komet::detail {

/// The grid for a run that names none. `memory` is one rank's budget.
Grid choose_grid(int ranks, Index vectors, Index bytes_per_vector, Index memory);

/// Throws `UsageError` unless the grid has just so many ranks.
void check_grid(const Grid& grid, int ranks);

/// Collective. Throws unless every rank's input has these sizes.
void check_same_sizes(Index vectors, Index samples, Ranks& ranks);

}  // namespace komet::detail
