komet_add_library(eigen
  detail/lapack.cpp
  detail/level_two.cpp
  detail/solve.cpp
  detail/tridiagonal.cpp)
target_link_libraries(komet_eigen PUBLIC Komet::core Komet::comm PRIVATE ${KOMET_LAPACK})
# Every entry is finite, so complex products need no rescue of infinities.
target_compile_options(komet_eigen PRIVATE $<$<CXX_COMPILER_ID:GNU>:-fcx-limited-range>)
# Unlike records, eigenpairs are not promised to the bit. No wide vector passes between files.
set_source_files_properties(detail/level_two.cpp PROPERTIES COMPILE_OPTIONS "-ffp-contract=fast;-Wno-psabi")

komet_add_kokkos_sources(eigen detail/device.cpp eigenpairs.cpp detail/${KOMET_PLATFORM}/copies.cpp)
komet_link_kokkos_sources(eigen Kokkos::kokkoskernels)
