add_executable(komet_benchmarks main.cpp metrics/host_benchmark.cpp metrics/jobs.cpp metrics/kernels_benchmark.cpp)
target_include_directories(komet_benchmarks PRIVATE .)
target_link_libraries(komet_benchmarks PRIVATE Komet::io Komet::metrics benchmark::benchmark fmt::fmt)
komet_set_options(komet_benchmarks)
komet_use_kokkos(komet_benchmarks)

if(KOMET_PLATFORM STREQUAL "cuda")
  target_sources(komet_benchmarks PRIVATE cuda/ceilings.cpp cuda/yardsticks_and_sweeps.cpp)
  target_link_libraries(komet_benchmarks PRIVATE CUDA::cublas)
else()
  target_sources(komet_benchmarks PRIVATE host/ceilings.cpp host/products.cpp host/yardstick.cpp)
  target_link_libraries(komet_benchmarks PRIVATE PkgConfig::openblas hwy::hwy)
  # GCC would reorder the running sums, and then spill them.
  set_source_files_properties(host/ceilings.cpp PROPERTIES
    COMPILE_OPTIONS "$<$<CXX_COMPILER_ID:GNU>:-fno-tree-ter;-fno-tree-reassoc>")
endif()

if(KOMET_WITH_EIGENSOLVER)
  add_subdirectory(eigen)
endif()
