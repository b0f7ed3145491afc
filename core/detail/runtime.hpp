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

/// The name of Kokkos's default execution space.
std::string backend_name();

std::string kokkos_version();

}  // namespace komet::detail
