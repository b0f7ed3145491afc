#include <cstdlib>

#include <dlfcn.h>
#include <gtest/gtest.h>

#include <komet/comm/detail/ranks.hpp>

#include "support/world.hpp"

namespace {
bool claims_support = false;
}

extern "C" int MPIX_Query_cuda_support() {  // NOLINT(readability-identifier-naming)
  const auto real = reinterpret_cast<int (*)()>(dlsym(RTLD_NEXT, "MPIX_Query_cuda_support"));
  if (claims_support) return 1;
  return real == nullptr ? 0 : real();
}

namespace komet::test {
namespace {

TEST(DirectHalos, CanBeTurnedOffWhateverMpiClaims) {
  const detail::Network& network = world().ranks().network();
  const bool was_allowed = network.reaches_cards();
  claims_support = true;
  ::setenv("KOMET_GPU_AWARE_MPI", "1", 1);
  EXPECT_TRUE(network.reaches_cards());
  ::setenv("KOMET_GPU_AWARE_MPI", "0", 1);
  EXPECT_FALSE(network.reaches_cards());
  claims_support = false;
  ::setenv("KOMET_GPU_AWARE_MPI", was_allowed ? "1" : "0", 1);
}

}  // namespace
}  // namespace komet::test
