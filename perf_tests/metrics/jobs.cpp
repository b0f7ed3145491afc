#include "metrics/jobs.hpp"

#include <optional>
#include <random>
#include <vector>

#include <komet/core/detail/host_tasks.hpp>
#include <komet/core/memory_source.hpp>
#include <komet/metrics/driver/job.hpp>

#include "benchmarks.hpp"

namespace komet::perf {
namespace {

template <class Element, class Draw>
std::vector<Element> draw_vectors(Index samples, const Draw& draw) {
  const Index length = vector_length<Element>(samples);
  std::vector<Element> elements(vectors * length);
  detail::for_each_on_host("komet::perf::draw", vectors, [&](Index vector) {
    std::mt19937_64 random(vector);
    for (Index element = 0; element < length; ++element) elements[vector * length + element] = draw(random());
  });
  return elements;
}

/// Allele frequencies of one half, which spread a row's lookups over the whole of each table.
CallWord draw_genotypes(std::uint64_t bits) {
  const CallWord first = bits & detail::call_bits;
  const CallWord second = bits >> 1 & detail::call_bits;
  return (first | second) | (first & second) << 1;
}

/// Every middle call becomes a missing one.
CallWord draw_quartiles(std::uint64_t bits) { return bits ^ 3 * (bits & ~(bits >> 1) & detail::call_bits); }

float draw_value(std::uint64_t bits) { return static_cast<float>(bits >> 40) * 0x1p-24F; }

template <class Element, class Metric, class Draw>
void run_job(benchmark::State& state, Index samples, const Draw& draw, const detail::KernelEntry& kernel,
             Layout layout, Job job) {
  const std::vector<Element> elements = draw_vectors<Element>(samples, draw);
  const MemorySource<Element> source(elements, vectors, samples);
  const detail::ExecutionSpace space;
  const bool scored = job == Job::ccc_scored;
  const Selection selection{.thresholds = {scored ? 0.53 : 0.8}, .histogram = scored};
  const Tuning tuning{.layout = layout, .memory = Index{1} << 36, .prune = false};
  std::optional<detail::Job> search;
  const auto prepare = [&] { search.emplace(space, 2, source, Metric(), selection, tuning, kernel); };
  const auto run = [&] { return search->run([](std::span<const Record>) {}); };
  prepare();

  const Index pairs = run().compared;
  while (state.KeepRunning()) {
    if (job == Job::ccc_streamed) prepare();
    run();
  }
  report_rate(state, pairs * samples);
}

}  // namespace

void register_job(const std::string& name, Job job, const detail::KernelEntry& kernel, Layout layout) {
  register_benchmark(name, 3, [=](benchmark::State& state) {
    switch (job) {
      case Job::ccc:
      case Job::ccc_streamed:
        return run_job<CallWord, Ccc>(state, long_samples, draw_genotypes, kernel, layout, job);
      case Job::ccc_short:
      case Job::ccc_scored:
        return run_job<CallWord, Ccc>(state, 1024, draw_genotypes, kernel, layout, job);
      case Job::duo:
        return run_job<CallWord, Duo>(state, long_samples / 8, draw_quartiles, kernel, layout, job);
      case Job::ps:
        return run_job<float, Ps>(state, long_samples / 8, draw_value, kernel, layout, job);
    }
  });
}

}  // namespace komet::perf
