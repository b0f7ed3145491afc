komet_add_library(metrics
  check_reach.cpp
  check_settings.cpp
  cost_model.cpp
  driver/block_order.cpp
  driver/job.cpp
  driver/job_setup.cpp
  driver/memory_plan.cpp
  driver/results.cpp
  driver/worker.cpp
  kernels/kernel_list.cpp
  kernels/portable/portable_kernel.cpp
  kernels/self_check.cpp
  ps/level_search.cpp
  ps/ps_pairs.cpp
  ps/ps_triples.cpp
  ps/value_block.cpp
  scores/scored_pairs.cpp
  scores/stratum_terms.cpp
  search.cpp
  selection/collector.cpp
  selection/ranking.cpp
  tables/call_block.cpp
  tables/table_pairs.cpp
  tables/table_triples.cpp
  triples/pair_list.cpp)
komet_use_kokkos(komet_metrics)
target_link_libraries(komet_metrics PUBLIC Komet::core Komet::comm PRIVATE fmt::fmt)

if(KOMET_PLATFORM STREQUAL "cuda")
  target_sources(komet_metrics PRIVATE kernels/cuda/cuda_kernels.cpp)
  target_link_libraries(komet_metrics PRIVATE CUDA::cublas)
else()
  target_sources(komet_metrics PRIVATE
    kernels/blas/blas_kernel.cpp
    kernels/host_kernels.cpp
    kernels/simd/cpu.cpp
    kernels/simd/minimum.cpp
    kernels/simd/panel_product.cpp
    kernels/simd/rounding_scale.cpp
    kernels/simd/simd_kernel.cpp
    kernels/simd/sparse_counts.cpp
    kernels/simd/table_lookup.cpp)
  target_link_libraries(komet_metrics PRIVATE Kokkos::kokkoskernels hwy::hwy)
  # GCC would reorder or duplicate these loops' running sums, and then spill them.
  set_source_files_properties(kernels/simd/sparse_counts.cpp kernels/simd/table_lookup.cpp PROPERTIES
    COMPILE_OPTIONS "$<$<CXX_COMPILER_ID:GNU>:-fno-tree-ter;-fno-tree-reassoc>")
  set_source_files_properties(kernels/simd/minimum.cpp PROPERTIES
    COMPILE_OPTIONS "$<$<CXX_COMPILER_ID:GNU>:-fno-tree-ter;-fno-tree-pre>")
endif()
