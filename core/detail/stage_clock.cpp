#include <Kokkos_Core.hpp>

#include <komet/core/detail/stage_clock.hpp>

namespace komet::detail {

Region::Region(const char* name) : is_shown_(Kokkos::Tools::profileLibraryLoaded()) {
  if (is_shown_) Kokkos::Profiling::pushRegion(name);
}

Region::~Region() {
  if (is_shown_) Kokkos::Profiling::popRegion();
}

}  // namespace komet::detail
