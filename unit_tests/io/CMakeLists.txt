komet_add_tests(io array_test.cpp filter_test.cpp fuzz/targets.cpp held_test.cpp join_test.cpp mutation_test.cpp
                packed_test.cpp pieces_test.cpp plink2_text_test.cpp public_data_test.cpp sparse_test.cpp table_test.cpp totals_test.cpp
                tped_test.cpp turned_test.cpp)
target_link_libraries(io_tests PRIVATE Komet::io ZLIB::ZLIB)

# Only scripts/fuzz links this; it is compiled here so that it keeps up with the readers.
add_library(fuzz_main OBJECT fuzz/main.cpp)
target_include_directories(fuzz_main PRIVATE ..)
target_link_libraries(fuzz_main PRIVATE Komet::core)
komet_set_options(fuzz_main)

if(KOMET_WITH_HTSLIB)
  target_sources(io_tests PRIVATE vcf_region_test.cpp vcf_test.cpp)
  target_compile_definitions(io_tests PRIVATE KOMET_WITH_HTSLIB)
  target_link_libraries(io_tests PRIVATE PkgConfig::htslib)
endif()

add_subdirectory(output)
add_subdirectory(store)
