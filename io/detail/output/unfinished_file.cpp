#include <array>
#include <random>

#include <fmt/format.h>
#include <unistd.h>

#include <komet/core/error.hpp>
#include <komet/io/detail/output/unfinished_file.hpp>

namespace komet::detail {
namespace {

// A signal handler can take no lock and no argument, so the names lie in a fixed global table.
std::array<std::atomic<const char*>, 64> unfinished_names;
static_assert(std::atomic<const char*>::is_always_lock_free);

}  // namespace

UnfinishedFile::UnfinishedFile(const std::filesystem::path& folder) {
  // The target's name is left out: it may be as long as a name can be, and no pattern for it should match.
  std::random_device random;
  path_ = folder / fmt::format(".komet-{:08x}{:08x}.partial", random(), random());
  for (auto& slot : unfinished_names) {
    const char* vacant = nullptr;
    if (slot.compare_exchange_strong(vacant, path_.c_str())) {
      slot_ = &slot;
      return;
    }
  }
  throw Error(fmt::format("cannot write more than {} files at once", unfinished_names.size()));
}

UnfinishedFile::~UnfinishedFile() {
  ::unlink(path_.c_str());
  *slot_ = nullptr;
}

void UnfinishedFile::remove_all() noexcept {
  for (const auto& slot : unfinished_names) {
    if (const char* name = slot) ::unlink(name);
  }
}

}  // namespace komet::detail
