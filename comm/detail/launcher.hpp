#pragma once

// What mpiexec, srun or jsrun has put in the environment. Every process below a task inherits it, but MPI can
// start only once in a task.

namespace komet::detail {

/// False if there is no launcher, if it says that it started one task, or if `KOMET_ALONE` is set.
bool may_have_peers();

/// The fewest tasks that the launcher can have started. Not every launcher says how many.
int least_launched_tasks();

/// Whether MPI has a way to reach the other tasks. `srun` gives none unless it has a plugin for MPI.
bool can_reach_peers();

/// Whether an earlier program of this task, or the one that started this, has closed that way.
bool is_connection_spent();

/// Whether the launcher started this very process, and not a script that then started it.
bool is_whole_task();

/// From now on, this process has no peers.
void go_alone();

}  // namespace komet::detail
