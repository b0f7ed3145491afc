#pragma once

#include <functional>
#include <string>

#include <komet/core/index.hpp>

namespace komet::detail {

/// How many tasks can run at once.
int host_worker_count();

/// Runs `task(number, worker)` for each number below `count` on Kokkos's host threads, which take the next
/// task as they come free. `worker` is below `host_worker_count()`, and no two running tasks share it.
/// If tasks throw, the exception of the lowest number is rethrown, so errors do not depend on timing.
/// Tasks must not call this function themselves. A single one wakes no thread.
void run_host_tasks(const std::string& label, Index count, const std::function<void(Index, int)>& task);

/// The same for many small tasks, `task(number)`, which threads take several at a time.
template <class Task>
void for_each_on_host(const std::string& label, Index count, const Task& task) {
  constexpr Index batch = 16;
  run_host_tasks(label, divide_up(count, batch), [&](Index piece, int /*worker*/) {
    const Range numbers = piece_of({0, count}, batch, piece);
    for (Index number = numbers.begin; number < numbers.end; ++number) task(number);
  });
}

}  // namespace komet::detail
