#pragma once

#include <mpi.h>

#include <komet/comm/communicator.hpp>

namespace komet {

/// Komet's own copy of an MPI communicator. All its ranks must make this call, and destroy the result before
/// `MPI_Finalize`. With `MPI_THREAD_SERIALIZED` or more, a thread keeps blocks moving during products. A run
/// that fails may leave transfers unfinished, so end the program with `MPI_Abort` then.
Communicator communicator_of(MPI_Comm ranks);

}  // namespace komet
