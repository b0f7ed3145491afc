komet_add_tests(metrics
  comet_cases_test.cpp
  contract_test.cpp
  pruning_test.cpp
  reference_test.cpp
  search_test.cpp)

add_library(metrics_reference STATIC random_inputs.cpp reference.cpp)
target_link_libraries(metrics_reference PUBLIC Komet::metrics komet_test_support)
komet_set_options(metrics_reference)

add_library(metrics_runner STATIC run.cpp)
target_link_libraries(metrics_runner PUBLIC metrics_reference)
komet_set_options(metrics_runner)
komet_use_kokkos(metrics_runner)

add_library(metrics_kokkos_tests OBJECT kernels_test.cpp products.cpp)
target_link_libraries(metrics_kokkos_tests PUBLIC Komet::metrics komet_test_support)
komet_set_options(metrics_kokkos_tests)
komet_use_kokkos(metrics_kokkos_tests)
if(KOMET_PLATFORM STREQUAL "host")
  target_sources(metrics_kokkos_tests PRIVATE
    models/gemm_model_test.cpp
    models/team_model_test.cpp
    models/tensor_model_test.cpp)
endif()

target_link_libraries(metrics_tests PRIVATE metrics_kokkos_tests metrics_runner Komet::io)
target_compile_definitions(metrics_tests PRIVATE KOMET_WITH_HTSLIB=$<BOOL:${KOMET_WITH_HTSLIB}>)

if(KOMET_WITH_MPI)
  # One source, on several numbers of ranks. Its name keeps it out of the GPU bundle, which has no launcher.
  add_executable(metrics_on_ranks ranks_test.cpp)
  target_link_libraries(metrics_on_ranks PRIVATE metrics_runner)
  target_precompile_headers(metrics_on_ranks REUSE_FROM komet_test_support)
  komet_set_test_options(metrics_on_ranks)
  foreach(ranks IN ITEMS 2 3 4 5 6)
    add_test(NAME Ranks.${ranks} COMMAND ${MPIEXEC_EXECUTABLE} ${MPIEXEC_NUMPROC_FLAG} ${ranks} ${MPIEXEC_PREFLAGS}
                                         $<TARGET_FILE:metrics_on_ranks> --gtest_brief=1)
    set_tests_properties(Ranks.${ranks} PROPERTIES PROCESSORS 2 TIMEOUT 600)
  endforeach()
endif()
