#include <algorithm>
#include <atomic>
#include <exception>
#include <mutex>

#include <Kokkos_Core.hpp>

#include <komet/core/detail/host_tasks.hpp>
#include <komet/core/detail/kokkos_scope.hpp>

namespace komet::detail {

int host_worker_count() {
  require_kokkos();
  return Kokkos::DefaultHostExecutionSpace().concurrency();
}

void run_host_tasks(const std::string& label, Index count, const std::function<void(Index, int)>& task) {
  const auto workers = static_cast<int>(std::min<Index>(count, host_worker_count()));
  if (count <= 1) {
    if (count == 1) task(0, 0);
    return;
  }

  std::atomic<Index> next = 0;
  std::mutex failure_mutex;
  std::exception_ptr failure;
  Index failed_number = count;

  const auto work = [&](int worker) {
    for (Index number = next++; number < count; number = next++) {
      try {
        task(number, worker);
      } catch (...) {
        // Numbers are taken in order, so every lower one has started and will be heard from.
        next = count;
        const std::scoped_lock lock(failure_mutex);
        if (number < failed_number) {
          failed_number = number;
          failure = std::current_exception();
        }
      }
    }
  };

  const Kokkos::DefaultHostExecutionSpace space;
  Kokkos::parallel_for(label, Kokkos::RangePolicy<Kokkos::DefaultHostExecutionSpace>(space, 0, workers),
                       work);
  space.fence();
  if (failure) std::rethrow_exception(failure);
}

}  // namespace komet::detail
