#pragma once

#include <exception>
#include <string>

#include <benchmark/benchmark.h>

#include <komet/core/index.hpp>

namespace komet::perf {

/// Reports comparisons per second, given those of one iteration.
inline void report_rate(benchmark::State& state, Index comparisons) {
  state.counters["comparisons"] = {static_cast<double>(comparisons),
                                   benchmark::Counter::kIsIterationInvariantRate};
}

/// The work is spread over threads, so only wall-clock time means anything. The number of iterations is
/// fixed, since finding one would repeat the set-up. A benchmark that throws fails alone.
template <class Body>
void register_benchmark(const std::string& name, int iterations, const Body& body) {
  const auto guarded = [body](benchmark::State& state) {
    try {
      body(state);
    } catch (const std::exception& error) {
      state.SkipWithError(error.what());
    }
  };
  benchmark::RegisterBenchmark(name.c_str(), guarded)
      ->Iterations(iterations)
      ->UseRealTime()
      ->Unit(benchmark::kMillisecond);
}

// host/ and cuda/ each have their own.
void register_yardsticks();
/// Kernels without a search around them: the host's products, or a card's at several sizes.
void register_bare_kernels();
/// Each is named `ceiling/PRODUCT/METHOD`. `scripts/portability` takes the fastest method of a product.
void register_ceilings();

void register_kernels();
/// Only if `KOMET_BENCHMARK_BED` names a file.
void register_host();

}  // namespace komet::perf
