add_library(eigen_checks STATIC checks.cpp problems.cpp)
target_link_libraries(eigen_checks PUBLIC Komet::analysis komet_test_support)
komet_set_options(eigen_checks)
target_compile_options(eigen_checks PRIVATE -O1)

# The same tests run alone and on several ranks.
add_library(eigen_shared_tests OBJECT accuracy_test.cpp pca_test.cpp streamed_pca_test.cpp)
target_link_libraries(eigen_shared_tests PUBLIC eigen_checks)
target_precompile_headers(eigen_shared_tests REUSE_FROM komet_test_support)
komet_set_test_options(eigen_shared_tests)

add_library(eigen_kokkos_tests OBJECT interface_test.cpp)
target_link_libraries(eigen_kokkos_tests PUBLIC Komet::analysis komet_test_support)
komet_set_options(eigen_kokkos_tests)
komet_use_kokkos(eigen_kokkos_tests)

komet_add_tests(eigen commands_test.cpp)
target_link_libraries(eigen_tests PRIVATE eigen_shared_tests eigen_kokkos_tests)
target_link_libraries(eigen_tests PRIVATE komet_test_shell)

if(KOMET_WITH_MPI)
  komet_add_tests_on_ranks(eigen EigenRanks ranks_test.cpp RANKS 2 3 4 PROPERTIES ENVIRONMENT OMP_NUM_THREADS=1)
  target_link_libraries(eigen_on_ranks PRIVATE eigen_shared_tests)
endif()
