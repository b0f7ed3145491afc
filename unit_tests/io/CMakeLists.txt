komet_add_tests(io array_test.cpp packed_test.cpp public_data_test.cpp table_test.cpp)
target_link_libraries(io_tests PRIVATE Komet::io ZLIB::ZLIB)

if(KOMET_WITH_HTSLIB)
  target_sources(io_tests PRIVATE vcf_test.cpp)
  target_compile_definitions(io_tests PRIVATE KOMET_WITH_HTSLIB)
  target_link_libraries(io_tests PRIVATE PkgConfig::htslib)
endif()

add_subdirectory(output)
add_subdirectory(store)
