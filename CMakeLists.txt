cmake_minimum_required(VERSION 3.25)
project(Komet VERSION 0.1.0 DESCRIPTION "Similar pairs and triples among millions of vectors" LANGUAGES CXX)

option(KOMET_BUILD_TESTS "Build the unit tests" OFF)
option(KOMET_BUILD_BENCHMARKS "Build the benchmarks" OFF)
option(KOMET_WARNINGS_AS_ERRORS "Stop at the first compiler warning" OFF)
option(KOMET_KOKKOS_MAY_WARN "Except in the files that include Kokkos" OFF)
option(KOMET_WITH_HTSLIB "Read VCF and BCF through htslib" ON)
option(KOMET_WITH_MPI "Run on several ranks" ON)
set(KOMET_BACKEND "" CACHE STRING "The default execution space that Kokkos must have; empty accepts any")
set(KOMET_TEST_DATA "${PROJECT_SOURCE_DIR}/../shared" CACHE PATH
    "Folder with the public data and reference cases; tests that need it are skipped without it")

set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}/bin")
if(PROJECT_IS_TOP_LEVEL AND NOT CMAKE_BUILD_TYPE)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "Kind of build" FORCE)
endif()

include(cmake/Dependencies.cmake)
include(cmake/Targets.cmake)

add_subdirectory(core)
add_subdirectory(comm)
add_subdirectory(metrics)
add_subdirectory(io)
add_subdirectory(analysis)
add_subdirectory(apps)

# What a program links to use the library.
add_library(komet_library INTERFACE)
add_library(Komet::komet ALIAS komet_library)
target_link_libraries(komet_library INTERFACE Komet::analysis Komet::metrics Komet::io Kokkos::kokkos)

if(KOMET_BUILD_TESTS)
  enable_testing()
  add_subdirectory(unit_tests)
endif()
if(KOMET_BUILD_BENCHMARKS)
  add_subdirectory(perf_tests)
endif()
