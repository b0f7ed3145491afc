komet_add_tests(apps defaults_test.cpp failure_test.cpp inputs_test.cpp results_test.cpp)
add_subdirectory(comet)
target_link_libraries(apps_tests PRIVATE Komet::apps nlohmann_json::nlohmann_json)
target_link_libraries(apps_tests PRIVATE komet_test_shell)

target_sources(apps_tests PRIVATE store_test.cpp)
if(KOMET_WITH_MPI)
  target_sources(apps_tests PRIVATE ranks_test.cpp)
endif()
