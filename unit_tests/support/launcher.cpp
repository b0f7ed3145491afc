#include "support/launcher.hpp"

#include <filesystem>

#include <fmt/format.h>

namespace komet::test {

bool has_launcher() { return std::filesystem::exists(KOMET_MPIEXEC); }

std::string launcher(int ranks) {
  // Open MPI would refuse to start more ranks than there are cores.
  return fmt::format("env OMPI_MCA_rmaps_base_oversubscribe=1 '{}' -n {}", KOMET_MPIEXEC, ranks);
}

}  // namespace komet::test
