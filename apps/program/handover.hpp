#pragma once

// Kokkos for CUDA cannot start without a card. So a CUDA build has each program twice, NAME and NAME-cpu, and
// the first turns into the second when it has no card, or no use for one.

#include <optional>
#include <string>
#include <vector>

#include <komet/apps/program/options.hpp>

namespace komet::app {

/// What the GPU program knows, and its CPU twin cannot find out.
struct GpuSide {
  std::string card;      ///< Empty if none can be used, or none was looked for.
  std::string obstacle;  ///< Why none can be used.
  std::string backend;
  std::string kokkos_version;
  std::vector<ListedKernel> kernels;
};

/// Does not return if the CPU twin is to do the work. Call it before MPI starts, which a process can do once.
void hand_over_if_needed(const Needs& needs, char* const* arguments);

/// Set in a twin that its GPU program started.
std::optional<GpuSide> handed_over();

/// Throws if the kernel that was asked for cannot run, or if only some ranks have a card. Otherwise says,
/// after `program`, if the CPU stands in for a card. Collective.
void check_place(const char* program, const Needs& needs, const Communicator& ranks);

bool has_kernel(const std::vector<ListedKernel>& kernels, const std::string& name);

}  // namespace komet::app
