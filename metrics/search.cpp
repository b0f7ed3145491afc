#include <komet/core/error.hpp>
#include <komet/metrics/pairs.hpp>
#include <komet/metrics/search.hpp>

namespace komet::detail {

template <VectorElement Element, class Metric>
Summary search(int way, const BlockSource<Element>& source, const Metric& metric, const Selection& selection,
               const ResultSink& sink, const Tuning& tuning, const UnitList* list) {
  if (way != 2 || list != nullptr || tuning.communicator.size() > 1) throw Error("only pairs on one rank");
  return find_pairs(Kokkos::DefaultExecutionSpace(), source, metric, selection, sink, tuning);
}

template Summary search(int, const CallSource&, const Ccc&, const Selection&, const ResultSink&,
                        const Tuning&, const UnitList*);
template Summary search(int, const CallSource&, const Duo&, const Selection&, const ResultSink&,
                        const Tuning&, const UnitList*);
template Summary search(int, const BlockSource<float>&, const Ps&, const Selection&, const ResultSink&,
                        const Tuning&, const UnitList*);
template Summary search(int, const BlockSource<double>&, const Ps&, const Selection&, const ResultSink&,
                        const Tuning&, const UnitList*);

}  // namespace komet::detail
