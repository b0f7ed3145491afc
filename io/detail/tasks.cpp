#include <cstdint>

#include <sys/mman.h>
#include <unistd.h>

#include <komet/core/detail/host_tasks.hpp>
#include <komet/core/detail/kokkos_scope.hpp>
#include <komet/io/detail/tasks.hpp>

namespace komet::detail {

int worker_count() { return can_use_kokkos() ? host_worker_count() : 1; }

void run_tasks(const std::string& label, Index count, const std::function<void(Index, int)>& task) {
  if (count > 1 && can_use_kokkos()) {
    run_host_tasks(label, count, task);
    return;
  }
  for (Index number = 0; number < count; ++number) task(number, 0);
}

void claim_pages([[maybe_unused]] void* memory, [[maybe_unused]] std::size_t bytes) {
#ifdef MADV_POPULATE_WRITE
  constexpr Index step = Index{256} << 10;
  const auto page = static_cast<std::uintptr_t>(::sysconf(_SC_PAGESIZE));
  const std::uintptr_t before = (page - reinterpret_cast<std::uintptr_t>(memory) % page) % page;
  const Range whole{static_cast<Index>(before), static_cast<Index>(bytes)};
  // Only a hint, which Linux knows since 5.14.
  run_tasks("komet::claim_pages", whole.size() / step, [&](Index piece, int /*worker*/) {
    ::madvise(static_cast<char*>(memory) + piece_of(whole, step, piece).begin, step, MADV_POPULATE_WRITE);
  });
#endif
}

}  // namespace komet::detail
