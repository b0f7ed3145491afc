#include "metrics/jobs.hpp"

#include <optional>
#include <random>
#include <vector>

#include <komet/core/detail/host_tasks.hpp>
#include <komet/core/memory_source.hpp>
#include <komet/metrics/detail/driver/job.hpp>

#include "benchmarks.hpp"
#include "draws.hpp"

namespace komet::perf {
namespace {

template <class Element>
std::vector<Element> draw_vectors(Index count, Index samples, Element (*draw)(std::uint64_t)) {
  const Index length = vector_length<Element>(samples);
  std::vector<Element> elements(count * length);
  detail::for_each_on_host("komet::perf::draw", count, [&](Index vector) {
    std::mt19937_64 random(vector);
    for (Index element = 0; element < length; ++element) elements[vector * length + element] = draw(random());
  });
  return elements;
}

struct Task {
  int way = 2;
  Index vector_count = vectors;
  Index samples = long_samples;
  double threshold = 0.8;
  bool histogram = false;
  bool prune = false;
  bool streamed = false;
};

template <class Metric, class Element>
void run_task(benchmark::State& state, const Task& task, Element (*draw)(std::uint64_t),
              const detail::KernelEntry& kernel, Layout layout) {
  const std::vector<Element> elements = draw_vectors(task.vector_count, task.samples, draw);
  const MemorySource<Element> source(elements, task.vector_count, task.samples);
  const detail::ExecutionSpace space;
  const Selection selection{.thresholds = {task.threshold}, .histogram = task.histogram};
  const Tuning tuning{.layout = layout, .memory = Index{1} << 36, .prune = task.prune};
  std::optional<detail::Job> search;
  const auto prepare = [&] { search.emplace(space, task.way, source, Metric(), selection, tuning, kernel); };
  const auto run = [&] { return search->run([](std::span<const Record>) {}); };
  prepare();

  const Index compared = run().compared;
  while (state.KeepRunning()) {
    if (task.streamed) prepare();
    run();
  }
  report_rate(state, compared * task.samples);
}

}  // namespace

void register_job(const std::string& name, Job job, const detail::KernelEntry& kernel, Layout layout) {
  register_benchmark(name, 3, [=](benchmark::State& state) {
    const auto ccc = [&](const Task& task) { run_task<Ccc>(state, task, draw_genotypes, kernel, layout); };
    constexpr Index medium_samples = long_samples / 8;
    constexpr Index few_vectors = vectors / 16;
    switch (job) {
      case Job::ccc:
        return ccc({});
      case Job::ccc_streamed:
        return ccc({.streamed = true});
      case Job::ccc_short:
        return ccc({.samples = 1024});
      case Job::ccc_scored:
        return ccc({.samples = 1024, .threshold = 0.53, .histogram = true});
      case Job::ccc_pruned:
        return ccc({.threshold = 0.7, .prune = true});
      case Job::duo:
        return run_task<Duo>(state, {.samples = medium_samples}, draw_quartiles, kernel, layout);
      case Job::ps:
        return run_task<Ps>(state, {.samples = medium_samples}, draw_value, kernel, layout);
      case Job::ps_counts:
        return run_task<Ps>(state, {.samples = medium_samples}, draw_count, kernel, layout);
      case Job::triples:
      case Job::triples_pruned:
        return ccc({.way = 3,
                    .vector_count = few_vectors,
                    .samples = 4096,
                    .threshold = 0.35,
                    .prune = job == Job::triples_pruned});
      case Job::ps_triples:
        return run_task<Ps>(state, {.way = 3, .vector_count = few_vectors, .samples = 512, .threshold = 0.9},
                            draw_value, kernel, layout);
    }
  });
}

}  // namespace komet::perf
