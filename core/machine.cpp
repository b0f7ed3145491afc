#include <algorithm>
#include <vector>

#include <Kokkos_Core.hpp>
#include <fmt/format.h>
#include <sched.h>
#ifdef _OPENMP
#include <omp.h>
#endif

#include <komet/core/detail/hardware.hpp>
#include <komet/core/detail/kokkos_compat.hpp>
#include <komet/core/detail/resources.hpp>
#include <komet/core/machine.hpp>

namespace komet {

Build this_build() {
  return {Kokkos::DefaultExecutionSpace::name(),
          fmt::format("{}.{}.{}", KOKKOS_VERSION / 10000, KOKKOS_VERSION / 100 % 100, KOKKOS_VERSION % 100),
          detail::is_built_for_cards(), detail::kokkos_can_restart};
}

Card find_card() {
  const detail::Cards cards = detail::find_cards();
  return {cards.name, cards.obstacle};
}

Allowance this_allowance() {
  return {std::min(detail::usable_threads(), most_threads), detail::usable_memory()};
}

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

}  // namespace komet
