#include <cstdio>

#include <komet/core/detail/kokkos_scope.hpp>
#include <komet/core/detail/resources.hpp>
#include <komet/core/error.hpp>
#include <komet/core/machine.hpp>

#include "benchmarks.hpp"

int main(int argc, char** argv) {
  benchmark::Initialize(&argc, argv);
  if (benchmark::ReportUnrecognizedArguments(argc, argv)) return 2;
  try {
    const komet::detail::KokkosScope runtime(komet::detail::usable_threads());
    benchmark::AddCustomContext("backend", komet::this_build().backend);
    komet::perf::register_yardsticks();
    komet::perf::register_ceilings();
    komet::perf::register_kernels();
    komet::perf::register_host();
    komet::perf::register_bare_kernels();
    benchmark::RunSpecifiedBenchmarks();
  } catch (const komet::Error& error) {
    std::fprintf(stderr, "%s\n", error.what());
    return 1;
  }
  benchmark::Shutdown();
}
