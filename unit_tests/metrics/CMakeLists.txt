komet_add_tests(metrics
  blocks_test.cpp
  comet_cases_test.cpp
  contract_test.cpp
  epistasis_test.cpp
  ld_test.cpp
  neighbors_test.cpp
  pruning_test.cpp
  reference_test.cpp
  scores_test.cpp
  search_test.cpp
  sifting_test.cpp
  window_test.cpp)

add_library(metrics_reference STATIC random_inputs.cpp reference.cpp statistics_reference.cpp)
target_link_libraries(metrics_reference PUBLIC Komet::metrics komet_test_support)
komet_set_options(metrics_reference)

add_library(metrics_runner STATIC counted_job.cpp run.cpp)
target_link_libraries(metrics_runner PUBLIC metrics_reference)
komet_set_options(metrics_runner)
komet_use_kokkos(metrics_runner)

add_library(metrics_kokkos_tests OBJECT kernels_test.cpp levels_test.cpp products.cpp regions_test.cpp tiles_test.cpp
                                        views_test.cpp)
target_link_libraries(metrics_kokkos_tests PUBLIC Komet::metrics komet_test_support)
komet_set_options(metrics_kokkos_tests)
komet_use_kokkos(metrics_kokkos_tests)
if(KOMET_PLATFORM STREQUAL "host")
  target_sources(metrics_kokkos_tests PRIVATE
    models/fibers.cpp
    models/fused_routes_test.cpp
    models/gemm_model_test.cpp
    models/hopper_model_test.cpp
    models/model_hopper.cpp
    models/team_model_test.cpp
    models/tensor_model_test.cpp
    tasks_test.cpp)
endif()

target_link_libraries(metrics_tests PRIVATE metrics_kokkos_tests metrics_runner Komet::io)
target_compile_definitions(metrics_tests PRIVATE KOMET_WITH_HTSLIB=$<BOOL:${KOMET_WITH_HTSLIB}>)

if(KOMET_WITH_MPI)
  komet_add_tests_on_ranks(metrics Ranks ranks_test.cpp RANKS 2 3 4 5 6)
  target_link_libraries(metrics_on_ranks PRIVATE metrics_runner)
endif()
