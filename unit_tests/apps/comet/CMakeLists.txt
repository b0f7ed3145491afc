target_sources(apps_tests PRIVATE runs_test.cpp tools_test.cpp)
if(KOMET_WITH_MPI)
  target_sources(apps_tests PRIVATE ranks_test.cpp)
  set_property(SOURCE ranks_test.cpp TARGET_DIRECTORY apps_tests APPEND PROPERTY
               COMPILE_DEFINITIONS KOMET_MPIEXEC="${MPIEXEC_EXECUTABLE}")
endif()
