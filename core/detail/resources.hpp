#pragma once

#include <filesystem>
#include <optional>

#include <komet/core/index.hpp>

namespace komet::detail {

/// What a container or a batch scheduler allows this process. Unset where it sets no limit.
struct ControlGroupLimits {
  std::optional<Index> cores;  ///< The CPU quota, rounded up.
  std::optional<Index> memory;
};

/// The tightest limits of this process's control groups (version 1 or 2) and of their ancestors, as the
/// `proc` and `sys` folders under `root` give them.
ControlGroupLimits control_group_limits(const std::filesystem::path& root = "/");

/// `OMP_NUM_THREADS` if it is set; otherwise the cores that the affinity mask and the CPU quota allow.
int usable_threads();

/// The bytes that the machine, the control groups and the process's own limits allow.
Index usable_memory();

/// Asks for large pages under memory that is about to be filled, which makes that several times as quick.
void prefer_large_pages(void* memory, std::size_t bytes);

/// The most bytes that this process has had resident.
Index peak_memory();

}  // namespace komet::detail
