# Gives each program of a CUDA build its twin NAME-cpu: the same program, as the folder KOMET_CPU_BUILD builds it.
# It takes a second folder because one build can have only one Kokkos.

if(NOT KOMET_PLATFORM STREQUAL "cuda")
  return()
elseif(NOT KOMET_CPU_BUILD)
  message(STATUS "KOMET_CPU_BUILD is not set, so Komet's programs will need a GPU; see docs/building.md")
  # Twins from an earlier configuration would go stale.
  file(REMOVE ${CMAKE_RUNTIME_OUTPUT_DIRECTORY}/komet-cpu ${CMAKE_RUNTIME_OUTPUT_DIRECTORY}/komet-lattice-cpu)
  return()
elseif(NOT EXISTS ${KOMET_CPU_BUILD}/CMakeCache.txt)
  message(FATAL_ERROR "KOMET_CPU_BUILD is ${KOMET_CPU_BUILD}, which is no build folder. Configure a CPU preset there first.")
endif()

set(switches KOMET_WITH_HDF5 KOMET_WITH_HTSLIB KOMET_WITH_PGENLIB KOMET_WITH_LATTICE KOMET_WITH_MPI KOMET_WITH_EIGENSOLVER)
load_cache(${KOMET_CPU_BUILD} READ_WITH_PREFIX twin_ ${switches} KOMET_INSTALL Komet_SOURCE_DIR Kokkos_DIR MPI_CXX_COMPILER)

set(changes "")
foreach(switch IN LISTS switches)
  if((${switch} AND NOT twin_${switch}) OR (twin_${switch} AND NOT ${switch}))
    list(APPEND changes -D${switch}=${${switch}})
  endif()
endforeach()
if(KOMET_WITH_MPI AND NOT "${twin_MPI_CXX_COMPILER}" STREQUAL "${MPI_CXX_COMPILER}")
  list(APPEND changes -DMPI_CXX_COMPILER=${MPI_CXX_COMPILER})
endif()
# A program that awaits installation has a search path for libraries that is not fit to be copied.
if(twin_KOMET_INSTALL)
  list(APPEND changes -DKOMET_INSTALL=OFF)
endif()
if(NOT twin_Komet_SOURCE_DIR STREQUAL PROJECT_SOURCE_DIR)
  list(APPEND changes "-S ${PROJECT_SOURCE_DIR}")
endif()
if(twin_Kokkos_DIR STREQUAL Kokkos_DIR)
  list(APPEND changes "a Kokkos that has no CUDA")
endif()
if(changes)
  list(JOIN changes " and " changes)
  message(FATAL_ERROR "KOMET_CPU_BUILD does not match this build. Configure ${KOMET_CPU_BUILD} afresh, with ${changes}.")
endif()

get_target_property(programs komet_programs MANUALLY_ADDED_DEPENDENCIES)
set(copies "")
foreach(program IN LISTS programs)
  set(twin ${CMAKE_RUNTIME_OUTPUT_DIRECTORY}/${program}-cpu)
  list(APPEND copies COMMAND ${CMAKE_COMMAND} -E copy_if_different ${KOMET_CPU_BUILD}/bin/${program} ${twin})
endforeach()
add_custom_target(komet_cpu_twins COMMAND ${CMAKE_COMMAND} --build ${KOMET_CPU_BUILD} --target komet_programs
                  COMMAND ${CMAKE_COMMAND} -E make_directory ${CMAKE_RUNTIME_OUTPUT_DIRECTORY} ${copies}
                  COMMENT "Building the CPU programs in ${KOMET_CPU_BUILD}" USES_TERMINAL VERBATIM)
foreach(program IN LISTS programs)
  add_dependencies(${program} komet_cpu_twins)
endforeach()
