#include <fmt/core.h>

#include <komet/core/detail/hardware.hpp>
#include <komet/core/detail/kokkos_compat.hpp>
#include <komet/core/detail/runtime.hpp>

namespace komet::detail {

Runtime::Runtime(int threads, int node_rank) { initialize_kokkos(threads, claim_card(node_rank)); }

Runtime::~Runtime() { Kokkos::finalize(); }

std::string backend_name() { return Kokkos::DefaultExecutionSpace::name(); }

std::string kokkos_version() {
  return fmt::format("{}.{}.{}", KOKKOS_VERSION / 10000, KOKKOS_VERSION / 100 % 100, KOKKOS_VERSION % 100);
}

}  // namespace komet::detail
