#include <algorithm>
#include <cstdlib>
#include <fstream>
#include <memory>
#include <string>
#include <thread>

#include <sched.h>
#include <sys/mman.h>
#include <sys/resource.h>
#include <unistd.h>
#ifdef _OPENMP
#include <omp.h>
#endif

#include <komet/core/detail/resources.hpp>

namespace komet::detail {
namespace {

Index cores_in_affinity_mask() {
#ifdef _OPENMP
  // With OMP_PROC_BIND the runtime pins this thread before main, and only it remembers the whole mask.
  return omp_get_num_procs();
#else
  cpu_set_t mask;
  if (sched_getaffinity(0, sizeof mask, &mask) == 0) return CPU_COUNT(&mask);
  return std::max(1U, std::thread::hardware_concurrency());
#endif
}

}  // namespace

int usable_threads() {
  if (const char* text = std::getenv("OMP_NUM_THREADS")) {
    if (const int threads = std::atoi(text); threads > 0) return threads;
  }
  const Index cores = cores_in_affinity_mask();
  return static_cast<int>(std::min(cores, control_group_limits().cores.value_or(cores)));
}

Index usable_memory() {
  Index bytes = Index{sysconf(_SC_PHYS_PAGES)} * sysconf(_SC_PAGESIZE);
  bytes = std::min(bytes, control_group_limits().memory.value_or(bytes));
  for (const auto resource : {RLIMIT_AS, RLIMIT_DATA}) {
    rlimit limit{};
    if (getrlimit(resource, &limit) == 0 && limit.rlim_cur != RLIM_INFINITY) {
      bytes = std::min(bytes, static_cast<Index>(limit.rlim_cur));
    }
  }
  return bytes;
}

void prefer_large_pages(void* memory, std::size_t bytes) {
  constexpr std::size_t page = std::size_t{2} << 20;
  // It is only advice, so a refusal is of no consequence.
  if (std::align(page, page, memory, bytes) != nullptr) madvise(memory, bytes / page * page, MADV_HUGEPAGE);
}

Index peak_memory() {
  // `getrusage` would count the memory of the program that started this one.
  std::ifstream status("/proc/self/status");
  Index kibibytes = 0;
  for (std::string word; status >> word && word != "VmHWM:";) {
  }
  status >> kibibytes;
  return kibibytes * 1024;
}

}  // namespace komet::detail
