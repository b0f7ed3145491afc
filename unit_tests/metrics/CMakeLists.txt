komet_add_tests(metrics
  comet_cases_test.cpp
  contract_test.cpp
  pairs_test.cpp
  random_inputs.cpp
  reference.cpp
  reference_test.cpp)
# It has hot loops. GCC 12 crashes on a header that was precompiled at another level.
set_source_files_properties(reference.cpp PROPERTIES COMPILE_OPTIONS -O2 SKIP_PRECOMPILE_HEADERS ON)

add_library(metrics_kokkos_tests OBJECT kernels_test.cpp products.cpp run.cpp)
target_link_libraries(metrics_kokkos_tests PUBLIC Komet::metrics komet_test_support)
komet_set_options(metrics_kokkos_tests)
komet_use_kokkos(metrics_kokkos_tests)
if(KOMET_PLATFORM STREQUAL "host")
  target_sources(metrics_kokkos_tests PRIVATE
    models/gemm_model_test.cpp
    models/team_model_test.cpp
    models/tensor_model_test.cpp)
endif()

target_link_libraries(metrics_tests PRIVATE metrics_kokkos_tests Komet::io)
