#pragma once

// Where kernels and metrics meet.

#include <vector>

#include <komet/metrics/detail/kernels/fused_kernel.hpp>
#include <komet/metrics/detail/kernels/kernel_entry.hpp>
#include <komet/metrics/detail/ps/levels.hpp>
#include <komet/metrics/detail/tables/screen.hpp>

namespace komet::detail {

/// A kernel with the screens of all the metrics fused in.
template <class Base>
using WithScreens = Fused<Base, SignScreen, StoppedSignScreen, TripleSignScreen, LevelScreen>;

/// Every kernel that can run here, the default first. Host and CUDA builds each have their own list.
/// It is called before Kokkos starts, and must not touch a card.
std::vector<KernelEntry> kernel_list();

}  // namespace komet::detail
