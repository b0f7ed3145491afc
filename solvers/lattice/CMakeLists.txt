komet_add_library(lattice
  lattice.cpp
  detail/bicgstab.cpp
  detail/domain.cpp
  detail/gauge_field.cpp
  detail/nersc.cpp
  detail/nersc_format.cpp
  detail/noise.cpp
  detail/pion.cpp
  detail/rates.cpp
  detail/solver.cpp
  detail/stencil.cpp)
target_link_libraries(komet_lattice PUBLIC Komet::comm PRIVATE fmt::fmt)

komet_add_kokkos_sources(lattice detail/kernels/engine.cpp detail/kernels/halo_exchange.cpp
                                 detail/kernels/memory.cpp detail/kernels/roofs.cpp)

# Unlike the metrics, a solution is promised to a tolerance and not to the bit, so multiply-adds may fuse.
get_target_property(options komet_lattice_kokkos COMPILE_OPTIONS)
list(TRANSFORM options REPLACE "^-ffp-contract=off$" "-ffp-contract=fast")
list(TRANSFORM options REPLACE "^--fmad=false$" "--fmad=true")
# Wide vectors pass only between functions that are inlined, so their calling convention is of no concern.
set_target_properties(komet_lattice_kokkos PROPERTIES COMPILE_OPTIONS "${options};-Wno-psabi")
