#pragma once

// Every difference between the supported versions of Kokkos, 3.4 to 5.

#include <optional>

#include <Kokkos_Core.hpp>

namespace komet::detail {

/// Later versions end the process if they are started a second time.
inline constexpr bool kokkos_can_restart = KOKKOS_VERSION < 30700;

/// Warnings are off because Kokkos otherwise asks for OMP_PROC_BIND on every start.
inline void initialize_kokkos(int threads, std::optional<int> card) {
#if KOKKOS_VERSION >= 30700
  Kokkos::InitializationSettings settings;
  if (card) settings.set_device_id(*card);
  Kokkos::initialize(settings.set_num_threads(threads).set_disable_warnings(true));
#else
  Kokkos::InitArguments arguments;
  arguments.num_threads = threads;
  if (card) arguments.device_id = *card;
  arguments.disable_warnings = true;
  Kokkos::initialize(arguments);
#endif
}

/// Calls a Kokkos Kernels routine on `space`. Before 4.1 they took no instance and ran on the default one.
template <class Space, class Routine, class... Arguments>
void call_on(const Space& space, const Routine& routine, const Arguments&... arguments) {
#if KOKKOS_VERSION >= 40100
  routine(space, arguments...);
#else
  space.fence();
  routine(arguments...);
  Space().fence();
#endif
}

/// For many calls in a row, without the fences of `call_on`: the instance on which to do all the work.
template <class Space>
Space blas_instance(const Space& space) {
#if KOKKOS_VERSION >= 40100
  return space;
#else
  space.fence();
  return Space();
#endif
}

/// Queues a Kokkos Kernels routine on what `blas_instance` gave.
template <class Space, class Routine, class... Arguments>
void queue_on([[maybe_unused]] const Space& instance, const Routine& routine, const Arguments&... arguments) {
#if KOKKOS_VERSION >= 40100
  routine(instance, arguments...);
#else
  routine(arguments...);
#endif
}

}  // namespace komet::detail
