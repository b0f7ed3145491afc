target_sources(output_tests PRIVATE store_test.cpp)
