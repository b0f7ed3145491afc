komet_add_tests(apps command.cpp failure_test.cpp results_test.cpp)
target_link_libraries(apps_tests PRIVATE Komet::apps nlohmann_json::nlohmann_json)
set_property(SOURCE command.cpp APPEND PROPERTY COMPILE_DEFINITIONS KOMET_COMMAND="$<TARGET_FILE:komet>")
add_dependencies(apps_tests komet)
