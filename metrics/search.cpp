// The entry points, which all check their settings and run a job.

#include <algorithm>

#include <komet/metrics/check_settings.hpp>
#include <komet/metrics/detail/driver/job.hpp>
#include <komet/metrics/detail/driver/kernel_list.hpp>
#include <komet/metrics/detail/search.hpp>
#include <komet/metrics/kernels.hpp>
#include <komet/metrics/triples.hpp>

namespace komet {
namespace {

/// `check_settings` has seen to it that there is one.
detail::KernelEntry find_kernel(const std::string& name, const MetricInfo& metric) {
  const std::vector<detail::KernelEntry> kernels = detail::kernel_list();
  return *std::ranges::find_if(kernels, [&](const detail::KernelEntry& kernel) {
    return name.empty() ? metric.reads_calls() || kernel.minima : kernel.name == name;
  });
}

template <VectorElement Element>
Summary check_and_run(const detail::ExecutionSpace& space, int way, const BlockSource<Element>& source,
                      const Metric& metric, const Selection& selection, const ResultSink& sink,
                      const Tuning& tuning, const detail::UnitList* list = nullptr) {
  Summary summary;
  tuning.communicator.together([&] {
    check_settings(metric, selection, tuning, way);
    detail::Job job(space, way, source, metric, selection, tuning,
                    find_kernel(tuning.kernel, info_of(metric)));
    summary = job.run(sink, list);
  });
  return summary;
}

/// Thresholds that suit a missing middle are mostly beyond a neutral one, and would give no record and no
/// sign.
template <VectorElement Element>
Summary run_within_reach(const detail::ExecutionSpace& space, int way, const BlockSource<Element>& source,
                         const Metric& metric, const Selection& selection, const ResultSink& sink,
                         const Tuning& tuning) {
  if (info_of(metric).vectors == VectorKind::ranks && source.traits().outer_share > 0)
    tuning.communicator.together([&] { check_reach(way, source, metric, selection); });
  return check_and_run(space, way, source, metric, selection, sink, tuning);
}

}  // namespace

std::vector<KernelInfo> available_kernels() {
  std::vector<KernelInfo> kernels;
  for (const detail::KernelEntry& kernel : detail::kernel_list()) {
    kernels.push_back({kernel.name, kernel.description, static_cast<bool>(kernel.minima)});
  }
  return kernels;
}

template <VectorElement Element>
Summary find_pairs(const Kokkos::DefaultExecutionSpace& space, const BlockSource<Element>& source,
                   const Metric& metric, const Selection& selection, const ResultSink& sink,
                   const Tuning& tuning) {
  return run_within_reach(space, 2, source, metric, selection, sink, tuning);
}

template <VectorElement Element>
Summary find_triples(const Kokkos::DefaultExecutionSpace& space, const BlockSource<Element>& source,
                     const Metric& metric, const Selection& selection, const ResultSink& sink,
                     const Tuning& tuning) {
  return run_within_reach(space, 3, source, metric, selection, sink, tuning);
}

template <VectorElement Element>
Summary detail::search(int way, const BlockSource<Element>& source, const Metric& metric,
                       const Selection& selection, const ResultSink& sink, const Tuning& tuning,
                       const UnitList* list) {
  return check_and_run(ExecutionSpace(), way, source, metric, selection, sink, tuning, list);
}

template Summary find_pairs(const detail::ExecutionSpace&, const BlockSource<CallWord>&, const Metric&,
                            const Selection&, const ResultSink&, const Tuning&);
template Summary find_pairs(const detail::ExecutionSpace&, const BlockSource<float>&, const Metric&,
                            const Selection&, const ResultSink&, const Tuning&);
template Summary find_pairs(const detail::ExecutionSpace&, const BlockSource<double>&, const Metric&,
                            const Selection&, const ResultSink&, const Tuning&);

template Summary find_triples(const detail::ExecutionSpace&, const BlockSource<CallWord>&, const Metric&,
                              const Selection&, const ResultSink&, const Tuning&);
template Summary find_triples(const detail::ExecutionSpace&, const BlockSource<float>&, const Metric&,
                              const Selection&, const ResultSink&, const Tuning&);
template Summary find_triples(const detail::ExecutionSpace&, const BlockSource<double>&, const Metric&,
                              const Selection&, const ResultSink&, const Tuning&);

template Summary detail::search(int, const BlockSource<CallWord>&, const Metric&, const Selection&,
                                const ResultSink&, const Tuning&, const UnitList*);
template Summary detail::search(int, const BlockSource<float>&, const Metric&, const Selection&,
                                const ResultSink&, const Tuning&, const UnitList*);
template Summary detail::search(int, const BlockSource<double>&, const Metric&, const Selection&,
                                const ResultSink&, const Tuning&, const UnitList*);

}  // namespace komet
