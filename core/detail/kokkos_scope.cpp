#include <komet/core/detail/hardware.hpp>
#include <komet/core/detail/kokkos_compat.hpp>
#include <komet/core/detail/kokkos_scope.hpp>
#include <komet/core/error.hpp>

namespace komet::detail {

KokkosScope::KokkosScope(int threads, int node_rank) { initialize_kokkos(threads, claim_card(node_rank)); }

KokkosScope::~KokkosScope() { Kokkos::finalize(); }

bool is_kokkos_running() { return Kokkos::is_initialized(); }

void require_kokkos() {
  if (is_kokkos_running()) return;
  throw UsageError("Kokkos is not running; keep a komet::Runtime alive, or start Kokkos yourself");
}

}  // namespace komet::detail
