komet_add_tests(run observer_test.cpp run_test.cpp)
target_link_libraries(run_tests PRIVATE Komet::run komet_test_shell)

if(KOMET_WITH_MPI)
  komet_add_tests_on_ranks(run RunRanks ranks_test.cpp RANKS 4)
  target_link_libraries(run_on_ranks PRIVATE Komet::run komet_test_support)
endif()
