komet_add_tests(comm schedule_test.cpp)
target_link_libraries(comm_tests PRIVATE Komet::comm)
