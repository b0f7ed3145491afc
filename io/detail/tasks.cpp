#include <komet/core/detail/host_tasks.hpp>
#include <komet/core/detail/kokkos_scope.hpp>
#include <komet/io/detail/tasks.hpp>

namespace komet::detail {

int worker_count() { return can_use_kokkos() ? host_worker_count() : 1; }

void run_tasks(const std::string& label, Index count, const std::function<void(Index, int)>& task) {
  if (can_use_kokkos()) {
    run_host_tasks(label, count, task);
    return;
  }
  for (Index number = 0; number < count; ++number) task(number, 0);
}

}  // namespace komet::detail
