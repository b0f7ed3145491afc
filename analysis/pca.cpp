#include <komet/analysis/detail/pca/components.hpp>
#include <komet/analysis/pca.hpp>
#include <komet/eigen/detail/device_state.hpp>
#include <komet/metrics/pairs.hpp>

namespace komet {

PrincipalComponents principal_components(const Kokkos::DefaultExecutionSpace& space, const CallSource& source,
                                         const PcaSettings& settings) {
  return detail::components_of(detail::eigen::device_on(space), source, settings);
}

PrincipalComponents principal_coordinates(const Kokkos::DefaultExecutionSpace& space,
                                          const BlockSource<double>& source, const PcaSettings& settings) {
  const detail::PsSearch search = [&](const ResultSink& sink, const Tuning& tuning) {
    find_pairs(space, source, Ps(), Selection(), sink, tuning);
  };
  return detail::coordinates_of(detail::eigen::device_on(space), source.vector_count(), search, settings);
}

}  // namespace komet
