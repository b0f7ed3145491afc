#pragma once

#include <string>

namespace komet::detail {

/// Keeps Kokkos running, for programs that include none of its headers themselves. One a process, ever.
class Runtime {
 public:
  /// The ranks of a node take its cards in turn.
  explicit Runtime(int threads, int node_rank = 0);
  ~Runtime();
  Runtime(const Runtime&) = delete;
  Runtime& operator=(const Runtime&) = delete;
};

/// Gives this thread all of OpenMP's places. With OMP_PROC_BIND, loading a program ties it to the first, and
/// a program that replaces this one would take that for all that it may use.
void release_thread_binding();

/// The name of Kokkos's default execution space.
std::string backend_name();

std::string kokkos_version();

}  // namespace komet::detail
