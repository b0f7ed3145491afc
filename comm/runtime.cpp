#include <algorithm>
#include <array>
#include <cstdlib>
#include <string_view>

#include <sched.h>
#include <unistd.h>

#include <komet/comm/runtime.hpp>
#include <komet/core/detail/host_tasks.hpp>
#include <komet/core/detail/kokkos_scope.hpp>
#include <komet/core/detail/resources.hpp>
#include <komet/core/machine.hpp>

namespace komet {
namespace {

/// How many ranks may run on just the cores that this one may: a whole node's, or only this one if the
/// launcher has pinned each.
int ranks_on_same_cores(const Communicator& ranks) {
  struct {
    std::array<char, 256> host;
    cpu_set_t cores;
  } place{};
  ::gethostname(place.host.data(), place.host.size());
  ::sched_getaffinity(0, sizeof place.cores, &place.cores);
  const auto own = static_cast<Index>(
      std::hash<std::string_view>()({reinterpret_cast<const char*>(&place), sizeof place}));

  return std::min(static_cast<int>(std::ranges::count(ranks.gather_all(own), own)), ranks.node_size());
}

int threads_for_rank(std::optional<int> requested, const Communicator& ranks) {
  const int allowed = this_allowance().threads;
  if (ranks.size() == 1) return requested.value_or(allowed);
  const int sharers = ranks_on_same_cores(ranks);
  if (requested || std::getenv("OMP_NUM_THREADS") != nullptr) return requested.value_or(allowed);
  const Index quota = detail::control_group_limits().cores.value_or(Index{most_threads} * ranks.node_size());
  return static_cast<int>(std::max<Index>(std::min<Index>(allowed / sharers, quota / ranks.node_size()), 1));
}

}  // namespace

Runtime::Runtime(std::optional<int> threads, const Communicator& ranks, bool is_idle) {
  ranks.together([&] {
    const int count = threads_for_rank(threads, ranks);
    if (!is_idle) kokkos_ = std::make_unique<detail::KokkosScope>(count, ranks.node_rank());
  });
}

Runtime::~Runtime() = default;

int Runtime::threads() const { return kokkos_ ? detail::host_worker_count() : 0; }

}  // namespace komet
