komet_add_library(lattice
  bicgstab.cpp
  domain.cpp
  gauge_field.cpp
  nersc.cpp
  nersc_format.cpp
  noise.cpp
  pion.cpp
  rates.cpp
  solver.cpp
  stencil.cpp)
target_link_libraries(komet_lattice PUBLIC Komet::comm PRIVATE fmt::fmt)

# Only these include Kokkos, and so only these go through nvcc.
add_library(komet_lattice_kernels OBJECT
  kernels/engine.cpp
  kernels/halo_exchange.cpp
  kernels/memory.cpp
  kernels/roofs.cpp)
target_include_directories(komet_lattice_kernels PRIVATE "${PROJECT_BINARY_DIR}/include/lattice")
target_link_libraries(komet_lattice_kernels PRIVATE Komet::comm fmt::fmt)
set_target_properties(komet_lattice_kernels PROPERTIES POSITION_INDEPENDENT_CODE ON)
komet_set_options(komet_lattice_kernels)
komet_use_kokkos(komet_lattice_kernels)
target_sources(komet_lattice PRIVATE $<TARGET_OBJECTS:komet_lattice_kernels>)

# Unlike the metrics, a solution is promised to a tolerance and not to the bit, so multiply-adds may fuse.
get_target_property(options komet_lattice_kernels COMPILE_OPTIONS)
list(TRANSFORM options REPLACE "^-ffp-contract=off$" "-ffp-contract=fast")
list(TRANSFORM options REPLACE "^--fmad=false$" "--fmad=true")
# Wide vectors pass only between functions that are inlined, so their calling convention is of no concern.
set_target_properties(komet_lattice_kernels PROPERTIES COMPILE_OPTIONS "${options};-Wno-psabi")
