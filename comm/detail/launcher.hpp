#pragma once

#include <algorithm>
#include <array>
#include <cstdlib>

namespace komet::detail {

/// Whether an MPI launcher started this process, going by what each puts in the environment: Hydra, Intel MPI
/// and `srun --mpi=pmi2`; Open MPI, jsrun and `srun --mpi=pmix`; then MVAPICH's, Cray's and Slurm's own.
inline bool was_launched() {
  constexpr std::array names{"PMI_RANK",    "PMI_ID",      "PMIX_RANK",           "OMPI_COMM_WORLD_RANK",
                             "PALS_RANKID", "ALPS_APP_PE", "MV2_COMM_WORLD_RANK", "SLURM_STEP_NUM_TASKS"};
  return std::ranges::any_of(names, [](const char* name) { return std::getenv(name) != nullptr; });
}

/// How many ranks the launcher says that it started.
inline int launched_ranks() {
  for (const char* name : {"PMI_SIZE", "OMPI_COMM_WORLD_SIZE", "SLURM_STEP_NUM_TASKS"}) {
    if (const char* text = std::getenv(name)) return std::atoi(text);
  }
  return 1;
}

}  // namespace komet::detail
