#include <komet/core/detail/hardware.hpp>
#include <komet/core/detail/kokkos_compat.hpp>
#include <komet/core/detail/kokkos_scope.hpp>
#include <komet/core/error.hpp>

namespace komet::detail {
namespace {

/// The OpenMP space of Kokkos 3.4 has an instance only on the thread that started it.
template <class Space>
bool knows_this_thread() {
  if constexpr (kokkos_can_restart) {
    return Space::impl_is_initialized();
  } else {
    return true;
  }
}

}  // namespace

KokkosScope::KokkosScope(int threads, int node_rank) { initialize_kokkos(threads, claim_card(node_rank)); }

KokkosScope::~KokkosScope() { Kokkos::finalize(); }

bool can_use_kokkos() {
  return Kokkos::is_initialized() && knows_this_thread<Kokkos::DefaultHostExecutionSpace>();
}

void require_kokkos() {
  if (Kokkos::is_initialized()) return;
  throw UsageError("Kokkos is not running; keep a komet::Runtime alive, or start Kokkos yourself");
}

}  // namespace komet::detail
