#include <cstdio>

#include <gtest/gtest.h>

#include <komet/core/detail/kokkos_scope.hpp>
#include <komet/core/error.hpp>

int main(int argc, char** argv) {
  testing::InitGoogleTest(&argc, argv);
  // Listing them must work where they cannot run, such as on a machine without the build's GPU.
  if (GTEST_FLAG_GET(list_tests)) return RUN_ALL_TESTS();
  try {
    // An odd number of threads divides few sizes evenly.
    const komet::detail::KokkosScope runtime(3);
    return RUN_ALL_TESTS();
  } catch (const komet::Error& error) {
    std::fprintf(stderr, "%s\n", error.what());
    return 1;
  }
}
