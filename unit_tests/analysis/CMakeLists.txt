komet_add_tests(analysis commands_test.cpp count_findings_test.cpp distances_test.cpp fdr_test.cpp findings_test.cpp
                network_test.cpp ranking_test.cpp report_test.cpp sample_sheet_test.cpp
                statistic_report_test.cpp streamed_components_test.cpp)
target_link_libraries(analysis_tests PRIVATE Komet::analysis)
target_link_libraries(analysis_tests PRIVATE komet_test_shell)

if(KOMET_WITH_MPI)
  set_property(SOURCE commands_test.cpp APPEND PROPERTY COMPILE_DEFINITIONS KOMET_WITH_MPI)
endif()

if(KOMET_WITH_HTSLIB)
  target_sources(analysis_tests PRIVATE tutorial_test.cpp)
  set_property(SOURCE tutorial_test.cpp APPEND PROPERTY COMPILE_DEFINITIONS KOMET_SOURCES="${PROJECT_SOURCE_DIR}")
endif()
