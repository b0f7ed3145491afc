# What komet and komet-lattice share.
add_library(komet_program STATIC program/handover.cpp program/option_values.cpp program/options.cpp program/run_program.cpp)
target_include_directories(komet_program PUBLIC "${PROJECT_BINARY_DIR}/include/apps")
target_link_libraries(komet_program PUBLIC Komet::comm Komet::io fmt::fmt PRIVATE CLI11::CLI11)
target_compile_definitions(komet_program PRIVATE KOMET_VERSION="${PROJECT_VERSION}")
set_target_properties(komet_program PROPERTIES POSITION_INDEPENDENT_CODE ON)
komet_set_host_options(komet_program)

komet_add_library(apps
  convert.cpp
  generate.cpp
  info.cpp
  plan.cpp
  view.cpp
  analysis/carriers.cpp
  analysis/network.cpp
  analysis/report.cpp
  comet/command.cpp
  comet/flags.cpp
  comet/printing.cpp
  common/input_options.cpp
  common/progress_bar.cpp
  similarity/closing_summary.cpp
  similarity/command.cpp
  similarity/options.cpp)
target_link_libraries(komet_apps PUBLIC Komet::run komet_program)
target_compile_definitions(komet_apps PRIVATE KOMET_VERSION="${PROJECT_VERSION}"
                                              KOMET_HDF5_VERSION="$<$<BOOL:${KOMET_WITH_HDF5}>:${hdf5_VERSION}>"
                                              KOMET_HTSLIB_VERSION="$<$<BOOL:${KOMET_WITH_HTSLIB}>:${htslib_VERSION}>")
set_property(SOURCE info.cpp APPEND PROPERTY COMPILE_DEFINITIONS KOMET_WITH_PGENLIB=$<BOOL:${KOMET_WITH_PGENLIB}>)
if(KOMET_WITH_EIGENSOLVER)
  target_sources(komet_apps PRIVATE eigen/eig.cpp eigen/pca.cpp)
else()
  target_sources(komet_apps PRIVATE eigen/left_out.cpp)
endif()

add_executable(komet main.cpp program/short_spins.cpp)
target_link_libraries(komet PRIVATE Komet::apps)
komet_set_options(komet)
# As a CPU twin it is copied, and must find the pgenlib of its new place.
set_target_properties(komet PROPERTIES BUILD_RPATH_USE_ORIGIN ON)

# What scripts/setup builds.
add_custom_target(komet_programs)
add_dependencies(komet_programs komet)
if(KOMET_WITH_LATTICE)
  add_executable(komet-lattice lattice/main.cpp program/short_spins.cpp)
  target_link_libraries(komet-lattice PRIVATE Komet::lattice komet_program)
  komet_set_options(komet-lattice)
  add_dependencies(komet_programs komet-lattice)
endif()
include(${PROJECT_SOURCE_DIR}/cmake/CpuTwins.cmake)
include(${PROJECT_SOURCE_DIR}/cmake/Emulation.cmake)
