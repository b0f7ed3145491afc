#include <vector>

#include <fmt/core.h>
#include <sched.h>
#ifdef _OPENMP
#include <omp.h>
#endif

#include <komet/core/detail/hardware.hpp>
#include <komet/core/detail/kokkos_compat.hpp>
#include <komet/core/detail/runtime.hpp>

namespace komet::detail {

Runtime::Runtime(int threads, int node_rank) { initialize_kokkos(threads, claim_card(node_rank)); }

Runtime::~Runtime() { Kokkos::finalize(); }

void release_thread_binding() {
#ifdef _OPENMP
  cpu_set_t cores{};
  for (int place = 0; place < omp_get_num_places(); ++place) {
    std::vector<int> numbers(omp_get_place_num_procs(place));
    omp_get_place_proc_ids(place, numbers.data());
    for (const int number : numbers) CPU_SET(number, &cores);
  }
  if (CPU_COUNT(&cores) > 0) ::sched_setaffinity(0, sizeof cores, &cores);
#endif
}

std::string backend_name() { return Kokkos::DefaultExecutionSpace::name(); }

std::string kokkos_version() {
  return fmt::format("{}.{}.{}", KOKKOS_VERSION / 10000, KOKKOS_VERSION / 100 % 100, KOKKOS_VERSION % 100);
}

}  // namespace komet::detail
