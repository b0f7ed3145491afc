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

namespace fs = std::filesystem;

/// Word number `word` of a file, if it is a positive number. "max" and -1 both mean no limit.
std::optional<Index> read_limit(const fs::path& path, int word = 0) {
  std::ifstream file(path);
  Index number = 0;
  for (int read = 0; read <= word; ++read) file >> number;
  return file && number > 0 ? std::optional(number) : std::nullopt;
}

std::optional<Index> cores_of(std::optional<Index> quota, std::optional<Index> period) {
  return quota && period ? std::optional(divide_up(*quota, *period)) : std::nullopt;
}

void tighten(std::optional<Index>& limit, std::optional<Index> other) {
  if (other && (!limit || *other < *limit)) limit = other;
}

void apply_group(const fs::path& group, ControlGroupLimits& limits) {
  tighten(limits.cores, cores_of(read_limit(group / "cpu.max"), read_limit(group / "cpu.max", 1)));
  tighten(limits.cores,
          cores_of(read_limit(group / "cpu.cfs_quota_us"), read_limit(group / "cpu.cfs_period_us")));
  for (const char* name : {"memory.max", "memory.high", "memory.limit_in_bytes"}) {
    tighten(limits.memory, read_limit(group / name));
  }
}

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

ControlGroupLimits control_group_limits(const fs::path& root) {
  ControlGroupLimits limits;
  std::ifstream groups(root / "proc/self/cgroup");
  std::string number;
  std::string controllers;
  std::string name;
  while (std::getline(groups, number, ':') && std::getline(groups, controllers, ':') &&
         std::getline(groups, name)) {
    // A container mounts its own group as the top, so the folders further down need not exist.
    fs::path group = root / "sys/fs/cgroup" / controllers;
    apply_group(group, limits);
    for (const fs::path& part : fs::path(name).relative_path()) apply_group(group /= part, limits);
  }
  return limits;
}

int usable_threads() {
  if (const char* text = std::getenv("OMP_NUM_THREADS")) {
    if (const int threads = std::atoi(text); threads > 0) return threads;
  }
  std::optional<Index> cores = cores_in_affinity_mask();
  tighten(cores, control_group_limits().cores);
  return static_cast<int>(*cores);
}

Index usable_memory() {
  std::optional<Index> bytes = Index{sysconf(_SC_PHYS_PAGES)} * sysconf(_SC_PAGESIZE);
  tighten(bytes, control_group_limits().memory);
  for (const auto resource : {RLIMIT_AS, RLIMIT_DATA}) {
    rlimit limit{};
    if (getrlimit(resource, &limit) == 0 && limit.rlim_cur != RLIM_INFINITY) {
      tighten(bytes, static_cast<Index>(limit.rlim_cur));
    }
  }
  return *bytes;
}

void prefer_large_pages(void* memory, std::size_t bytes) {
  constexpr std::size_t page = std::size_t{2} << 20;
  // It is only advice, so a refusal is of no consequence.
  if (std::align(page, page, memory, bytes) != nullptr) madvise(memory, bytes / page * page, MADV_HUGEPAGE);
}

Index peak_memory() {
  rusage usage{};
  getrusage(RUSAGE_SELF, &usage);
  return Index{usage.ru_maxrss} * 1024;
}

}  // namespace komet::detail
