#include <memory>
#include <string>

#include <sys/mman.h>

#include <komet/core/detail/host_tasks.hpp>
#include <komet/core/detail/kokkos_scope.hpp>
#include <komet/core/detail/pages.hpp>
#include <komet/core/detail/resources.hpp>

namespace komet::detail {
namespace {

/// A task for each whole `step` of the memory, which is a multiple of any page's size.
void advise_in_steps(const std::string& label, void* memory, std::size_t bytes, std::size_t step,
                     int advice) {
  if (!can_use_kokkos() || std::align(step, step, memory, bytes) == nullptr) return;
  run_host_tasks(label, static_cast<Index>(bytes / step), [&](Index number, int /*worker*/) {
    ::madvise(static_cast<char*>(memory) + number * step, step, advice);
  });
}

}  // namespace

void claim_pages(void* memory, std::size_t bytes) {
  prefer_large_pages(memory, bytes);
#ifdef MADV_POPULATE_WRITE  // Linux knows it since 5.14.
  advise_in_steps("komet::claim_pages", memory, bytes, std::size_t{256} << 10, MADV_POPULATE_WRITE);
#endif
}

void release_pages(void* memory, std::size_t bytes) {
  // The allocator would use less again, and have to fetch its pages anew.
  constexpr std::size_t least_bytes = std::size_t{64} << 20;
  if (bytes >= least_bytes)
    advise_in_steps("komet::release_pages", memory, bytes, std::size_t{8} << 20, MADV_DONTNEED);
}

}  // namespace komet::detail
