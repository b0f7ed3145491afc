// libFuzzer's entry points. scripts/fuzz builds this with the readers alone, and without Kokkos.

#include <algorithm>

#include <komet/core/detail/host_tasks.hpp>

#include "targets.hpp"

namespace komet::detail {

int host_worker_count() { return 1; }

void run_host_tasks(const std::string& /*label*/, Index count, const std::function<void(Index, int)>& task) {
  for (Index number = 0; number < count; ++number) task(number, 0);
}

}  // namespace komet::detail

namespace {

/// The program is run under the name of a target.
komet::test::FuzzTarget chosen;

}  // namespace

/// Adds the seeds to the corpus, which is the last argument if that is a folder.
// NOLINTNEXTLINE(readability-identifier-naming)
extern "C" int LLVMFuzzerInitialize(const int* count, char*** arguments) {
  const auto targets = komet::test::fuzz_targets();
  const std::string name = std::filesystem::path((*arguments)[0]).filename();
  chosen = targets.at(std::ranges::find(targets, name, &komet::test::FuzzTarget::name) - targets.begin());
  const std::filesystem::path corpus = (*arguments)[*count - 1];
  if (!std::filesystem::is_directory(corpus)) return 0;
  for (std::size_t seed = 0; seed < chosen.seeds.size(); ++seed) {
    std::ofstream(corpus / ("seed-" + std::to_string(seed)), std::ios::binary) << chosen.seeds[seed];
  }
  return 0;
}

// NOLINTNEXTLINE(readability-identifier-naming)
extern "C" int LLVMFuzzerTestOneInput(const char* bytes, std::size_t size) {
  static const komet::test::ScratchFolder folder;
  chosen.run({bytes, size}, folder);
  return 0;
}
