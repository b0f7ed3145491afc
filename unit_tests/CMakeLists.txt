find_package(GTest CONFIG REQUIRED)
include(GoogleTest)

# Optimizing GoogleTest's macros and parsing its headers cost far more than running the tests does.
function(komet_set_test_options target)
  komet_set_options(${target})
  target_compile_options(${target} PRIVATE -Og -Wno-error=invalid-pch)
  if(CMAKE_CXX_COMPILER_LAUNCHER MATCHES "(^|/)ccache$")
    # Without this, ccache leaves alone whatever uses a precompiled header.
    set_target_properties(${target} PROPERTIES
      CXX_COMPILER_LAUNCHER "env;CCACHE_SLOPPINESS=pch_defines,time_macros;${CMAKE_CXX_COMPILER_LAUNCHER}")
  endif()
endfunction()

add_library(komet_test_support STATIC support/main.cpp support/test_data.cpp)
target_include_directories(komet_test_support PUBLIC .)
target_link_libraries(komet_test_support PUBLIC Komet::core GTest::gmock fmt::fmt)
target_precompile_headers(komet_test_support PRIVATE
  <algorithm> <cmath> <filesystem> <fstream> <random> <ranges> <span> <thread> <fmt/format.h> <gmock/gmock.h>)
komet_set_test_options(komet_test_support)
# A path goes to the one file that needs it, so that the other objects are the same in every checkout and preset.
set_source_files_properties(support/test_data.cpp PROPERTIES COMPILE_DEFINITIONS KOMET_TEST_DATA="${KOMET_TEST_DATA}")

# For the tests that type commands.
add_library(komet_test_shell STATIC support/command.cpp)
target_link_libraries(komet_test_shell PUBLIC komet_test_support)
if(CMAKE_CROSSCOMPILING AND CMAKE_CROSSCOMPILING_EMULATOR)
  set(emulator ${CMAKE_CROSSCOMPILING_EMULATOR})
  set(command "${PROJECT_BINARY_DIR}/emulated/komet")
else()
  set(emulator "")
  set(command "$<TARGET_FILE:komet>")
endif()
set_source_files_properties(support/command.cpp PROPERTIES COMPILE_DEFINITIONS KOMET_COMMAND="${command}")
if(KOMET_WITH_MPI)
  target_sources(komet_test_shell PRIVATE support/launcher.cpp)
  set_source_files_properties(support/launcher.cpp PROPERTIES COMPILE_DEFINITIONS KOMET_MPIEXEC="${MPIEXEC_EXECUTABLE}")
endif()
komet_set_test_options(komet_test_shell)
add_dependencies(komet_test_shell komet_programs)

# komet_add_tests(NAME SOURCE...): the program NAME_tests, with each of its tests known to CTest.
function(komet_add_tests name)
  add_executable(${name}_tests ${ARGN})
  target_link_libraries(${name}_tests PRIVATE komet_test_support)
  target_precompile_headers(${name}_tests REUSE_FROM komet_test_support)
  komet_set_test_options(${name}_tests)
  # Tests run side by side, so an idle thread must give up its core.
  gtest_discover_tests(${name}_tests DISCOVERY_MODE PRE_TEST DISCOVERY_TIMEOUT 60 NO_PRETTY_VALUES
                       PROPERTIES ENVIRONMENT OMP_WAIT_POLICY=passive)
endfunction()

# komet_add_tests_on_ranks(NAME TEST [SOURCE...] RANKS COUNT... [ARGUMENTS WORD...] [PROPERTIES NAME VALUE...]): the program
# NAME_on_ranks, run whole as TEST.COUNT on each number of ranks. Its name keeps it out of the GPU bundle, which has no launcher.
function(komet_add_tests_on_ranks name test)
  cmake_parse_arguments(PARSE_ARGV 2 given "" "" "RANKS;ARGUMENTS;PROPERTIES")
  add_executable(${name}_on_ranks ${PROJECT_SOURCE_DIR}/unit_tests/support/ranks_main.cpp ${given_UNPARSED_ARGUMENTS})
  target_precompile_headers(${name}_on_ranks REUSE_FROM komet_test_support)
  komet_set_test_options(${name}_on_ranks)
  foreach(ranks IN LISTS given_RANKS)
    add_test(NAME ${test}.${ranks} COMMAND ${MPIEXEC_EXECUTABLE} ${MPIEXEC_NUMPROC_FLAG} ${ranks} ${MPIEXEC_PREFLAGS}
                                           ${emulator} $<TARGET_FILE:${name}_on_ranks> --gtest_brief=1 ${given_ARGUMENTS})
    set_tests_properties(${test}.${ranks} PROPERTIES PROCESSORS 2 TIMEOUT 600 ${given_PROPERTIES})
  endforeach()
endfunction()

foreach(folder IN ITEMS core comm metrics io analysis run apps examples scripts)
  add_subdirectory(${folder})
endforeach()
if(TARGET komet_python)
  add_subdirectory(python)
endif()
if(KOMET_WITH_LATTICE)
  add_subdirectory(solvers/lattice)
endif()
if(KOMET_WITH_EIGENSOLVER)
  add_subdirectory(solvers/eigen)
endif()
