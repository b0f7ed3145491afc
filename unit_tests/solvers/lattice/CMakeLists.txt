# These hold on any number of ranks, and are compiled once for both programs.
add_library(lattice_checks OBJECT known_answers_test.cpp nersc_test.cpp operator_test.cpp reference.cpp solver_test.cpp)
target_link_libraries(lattice_checks PUBLIC Komet::lattice komet_test_support)
target_precompile_headers(lattice_checks REUSE_FROM komet_test_support)
komet_set_test_options(lattice_checks)

komet_add_tests(lattice command_test.cpp)
target_link_libraries(lattice_tests PRIVATE lattice_checks)
target_link_libraries(lattice_tests PRIVATE komet_test_shell)

if(KOMET_WITH_MPI)
  # Under the sanitizers or an emulator the known answers take minutes, so there one rank alone checks them.
  set(is_slow $<OR:$<CONFIG:Sanitize>,$<BOOL:${emulator}>>)
  set(counts 2)
  if(NOT emulator) # Its floating point is 150 times slower.
    list(APPEND counts 3 4)
  endif()
  komet_add_tests_on_ranks(lattice LatticeRanks direct_halos_test.cpp RANKS ${counts}
                           ARGUMENTS --gtest_filter=-SolverFailure.*$<${is_slow}::KnownAnswers.*>)
  target_link_libraries(lattice_on_ranks PRIVATE lattice_checks)
  add_test(NAME LatticeRanks.8 COMMAND ${MPIEXEC_EXECUTABLE} ${MPIEXEC_NUMPROC_FLAG} 8 ${MPIEXEC_PREFLAGS} ${emulator}
                                       $<TARGET_FILE:lattice_on_ranks> --gtest_brief=1 --gtest_filter=*FillTheirBlocks)
  set_tests_properties(LatticeRanks.8 PROPERTIES PROCESSORS 2 TIMEOUT 600)
  # A test stands in for a function of MPI that is looked up by name.
  set_target_properties(lattice_on_ranks PROPERTIES ENABLE_EXPORTS ON)
endif()
