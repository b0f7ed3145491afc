// The entry points, which all check their settings and run a job.

#include <komet/metrics/check_settings.hpp>
#include <komet/metrics/driver/job.hpp>
#include <komet/metrics/search.hpp>
#include <komet/metrics/triples.hpp>

namespace komet {
namespace {

template <VectorElement Element, class Metric>
Summary check_and_run(const detail::ExecutionSpace& space, int way, const BlockSource<Element>& source,
                      const Metric& metric, const Selection& selection, const ResultSink& sink,
                      const Tuning& tuning, const detail::UnitList* list = nullptr) {
  using Product = std::conditional_t<std::same_as<Metric, Ps>, detail::MinimumProduct, detail::CallProduct>;
  Summary summary;
  tuning.communicator.ranks().together([&] {
    check_settings(metric, selection, tuning, way);
    detail::Job job(space, way, source, metric, selection, tuning,
                    detail::find_kernel<Product>(tuning.kernel));
    summary = job.run(sink, list);
  });
  return summary;
}

/// Thresholds that suit a missing middle are mostly beyond a neutral one, and would give no record and no
/// sign.
Summary run_within_reach(const detail::ExecutionSpace& space, int way, const CallSource& source,
                         const Duo& metric, const Selection& selection, const ResultSink& sink,
                         const Tuning& tuning) {
  if (source.traits().outer_share > 0)
    tuning.communicator.ranks().together([&] { check_reach(way, source, metric, selection); });
  return check_and_run(space, way, source, metric, selection, sink, tuning);
}

}  // namespace

Summary find_pairs(const Kokkos::DefaultExecutionSpace& space, const CallSource& source, const Ccc& metric,
                   const Selection& selection, const ResultSink& sink, const Tuning& tuning) {
  return check_and_run(space, 2, source, metric, selection, sink, tuning);
}

Summary find_pairs(const Kokkos::DefaultExecutionSpace& space, const CallSource& source, const Duo& metric,
                   const Selection& selection, const ResultSink& sink, const Tuning& tuning) {
  return run_within_reach(space, 2, source, metric, selection, sink, tuning);
}

Summary find_pairs(const Kokkos::DefaultExecutionSpace& space, const BlockSource<float>& source,
                   const Ps& metric, const Selection& selection, const ResultSink& sink,
                   const Tuning& tuning) {
  return check_and_run(space, 2, source, metric, selection, sink, tuning);
}

Summary find_pairs(const Kokkos::DefaultExecutionSpace& space, const BlockSource<double>& source,
                   const Ps& metric, const Selection& selection, const ResultSink& sink,
                   const Tuning& tuning) {
  return check_and_run(space, 2, source, metric, selection, sink, tuning);
}

Summary find_triples(const Kokkos::DefaultExecutionSpace& space, const CallSource& source, const Ccc& metric,
                     const Selection& selection, const ResultSink& sink, const Tuning& tuning) {
  return check_and_run(space, 3, source, metric, selection, sink, tuning);
}

Summary find_triples(const Kokkos::DefaultExecutionSpace& space, const CallSource& source, const Duo& metric,
                     const Selection& selection, const ResultSink& sink, const Tuning& tuning) {
  return run_within_reach(space, 3, source, metric, selection, sink, tuning);
}

Summary find_triples(const Kokkos::DefaultExecutionSpace& space, const BlockSource<float>& source,
                     const Ps& metric, const Selection& selection, const ResultSink& sink,
                     const Tuning& tuning) {
  return check_and_run(space, 3, source, metric, selection, sink, tuning);
}

Summary find_triples(const Kokkos::DefaultExecutionSpace& space, const BlockSource<double>& source,
                     const Ps& metric, const Selection& selection, const ResultSink& sink,
                     const Tuning& tuning) {
  return check_and_run(space, 3, source, metric, selection, sink, tuning);
}

namespace detail {

template <VectorElement Element, class Metric>
Summary search(int way, const BlockSource<Element>& source, const Metric& metric, const Selection& selection,
               const ResultSink& sink, const Tuning& tuning, const UnitList* list) {
  return check_and_run(ExecutionSpace(), way, source, metric, selection, sink, tuning, list);
}

template Summary search(int, const CallSource&, const Ccc&, const Selection&, const ResultSink&,
                        const Tuning&, const UnitList*);
template Summary search(int, const CallSource&, const Duo&, const Selection&, const ResultSink&,
                        const Tuning&, const UnitList*);
template Summary search(int, const BlockSource<float>&, const Ps&, const Selection&, const ResultSink&,
                        const Tuning&, const UnitList*);
template Summary search(int, const BlockSource<double>&, const Ps&, const Selection&, const ResultSink&,
                        const Tuning&, const UnitList*);

}  // namespace detail
}  // namespace komet
