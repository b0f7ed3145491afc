#pragma once

#include <string>

#include <komet/metrics/detail/kernels/kernel_entry.hpp>

namespace komet::detail {

/// Multiplies one small, ragged block with the kernel and on the host, and throws `Error` if they differ. It
/// guards against a card, a driver or a library that does not do what the kernel was written for.
void check_against_host(const ExecutionSpace& space, Kernel<CallProduct>& kernel, const std::string& name);
void check_against_host(const ExecutionSpace& space, Kernel<MinimumProduct>& kernel, const std::string& name);

/// The same entry, but each kernel that it makes has passed that check.
KernelEntry self_checking(KernelEntry kernel);

}  // namespace komet::detail
