#include <gtest/gtest.h>

#include <komet/comm/launch.hpp>
#include <komet/core/detail/kokkos_scope.hpp>

#include "support/world.hpp"

int main(int argc, char** argv) {
  testing::InitGoogleTest(&argc, argv);
  const komet::Launch launch;
  const komet::detail::KokkosScope runtime(1, launch.world().node_rank());
  komet::test::world() = launch.world();
  const int status = RUN_ALL_TESTS();
  // A test may have made the ranks fail, after which they cannot end MPI in the usual way.
  launch.end_failed(status);
  komet::test::world() = {};
  return status;
}
