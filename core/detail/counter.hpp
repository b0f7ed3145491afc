#pragma once

#include <string>

#include <komet/core/detail/hardware.hpp>
#include <komet/core/detail/views.hpp>

namespace komet::detail {

/// The one 64-bit integer that a GPU adds to natively. For any other, `std::uint64_t` too, Kokkos 3.4 loops
/// on compare-and-swap, which all but stops when thousands of threads share an address.
using AtomicCount = unsigned long long;

/// Claims so many places in a list, and returns the first.
KOKKOS_FORCEINLINE_FUNCTION Index claim_places(AtomicCount* count, int places) {
  return static_cast<Index>(Kokkos::atomic_fetch_add(count, static_cast<AtomicCount>(places)));
}

/// A number that kernels add to atomically, to claim places in a list.
class Counter {
 public:
  Counter(const ExecutionSpace& space, const std::string& label) : space_(space), count_(label) {}

  /// Queues a reset to 0, and returns the number's address in the execution space.
  AtomicCount* restart() {
    if constexpr (runs_on_host) {
      // Kokkos would wake all the threads for it.
      space_.fence();
      *count_.data() = 0;
    } else {
      Kokkos::deep_copy(space_, count_, AtomicCount{0});
    }
    return count_.data();
  }

  /// Waits for all queued work.
  [[nodiscard]] Index read() const {
    AtomicCount count = 0;
    if constexpr (!runs_on_host) Kokkos::deep_copy(space_, count, count_);
    space_.fence();
    if constexpr (runs_on_host) count = *count_.data();
    // A kernel that never started would otherwise pass for one that found nothing.
    check_launches();
    return static_cast<Index>(count);
  }

 private:
  ExecutionSpace space_;
  Kokkos::View<AtomicCount, MemorySpace> count_;
};

}  // namespace komet::detail
