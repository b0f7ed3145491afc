komet_add_library(metrics
  check_reach.cpp
  check_settings.cpp
  metrics.cpp
  detail/driver/cost_model.cpp
  detail/driver/memory_plan.cpp
  detail/driver/window.cpp
  detail/epistasis/sample_split.cpp
  detail/ld/covariate_basis.cpp
  detail/selection/ranking.cpp)
komet_add_kokkos_sources(metrics
  search.cpp
  detail/blocks/block_order.cpp
  detail/blocks/call_vectors.cpp
  detail/driver/job.cpp
  detail/driver/job_setup.cpp
  detail/driver/results.cpp
  detail/driver/self_check.cpp
  detail/driver/shared_floors.cpp
  detail/epistasis/interaction_pairs.cpp
  detail/epistasis/status_block.cpp
  detail/kernels/portable/portable_kernel.cpp
  detail/ld/ld_block.cpp
  detail/ld/ld_pairs.cpp
  detail/ps/level_search.cpp
  detail/ps/ps_pairs.cpp
  detail/ps/ps_triples.cpp
  detail/ps/value_block.cpp
  detail/scores/scored_pairs.cpp
  detail/selection/collector.cpp
  detail/tables/call_block.cpp
  detail/tables/stratum_terms.cpp
  detail/tables/table_pairs.cpp
  detail/tables/table_triples.cpp
  detail/tiles/pair_list.cpp)
target_link_libraries(komet_metrics PUBLIC Komet::core Komet::comm PRIVATE fmt::fmt)

if(KOMET_PLATFORM STREQUAL "cuda")
  target_sources(komet_metrics_kokkos PRIVATE detail/driver/cuda/cuda_kernels.cpp)
  komet_link_kokkos_sources(metrics CUDA::cublas)
  return()
endif()

# Highway compiles each of these once for every instruction set, by having it include itself.
set(per_instruction_set byte_levels.cpp minimum.cpp overlap_patch.cpp panel_product.cpp sparse_counts.cpp table_lookup.cpp)
list(TRANSFORM per_instruction_set PREPEND detail/kernels/simd/)
set_source_files_properties(${per_instruction_set} PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
target_sources(komet_metrics_kokkos PRIVATE
  detail/driver/host_kernels.cpp
  detail/kernels/blas/blas_kernel.cpp
  detail/kernels/simd/cpu.cpp
  detail/kernels/simd/rounding_scale.cpp
  detail/kernels/simd/simd_kernel.cpp
  detail/kernels/simd/strip_sifter.cpp
  detail/kernels/simd/strip_tasks.cpp
  detail/kernels/simd/tile_overlaps.cpp
  ${per_instruction_set})
komet_link_kokkos_sources(metrics Kokkos::kokkoskernels hwy::hwy)

# GCC would reorder or duplicate these loops' running sums, and then spill them. It would also copy a row of
# a tile by a string instruction, which is slow to start.
set_source_files_properties(detail/kernels/simd/sparse_counts.cpp detail/kernels/simd/table_lookup.cpp PROPERTIES
  COMPILE_OPTIONS "$<$<CXX_COMPILER_ID:GNU>:-fno-tree-ter;-fno-tree-reassoc;-fno-tree-loop-distribute-patterns>")
set_source_files_properties(detail/kernels/simd/byte_levels.cpp detail/kernels/simd/minimum.cpp
  detail/kernels/simd/overlap_patch.cpp PROPERTIES
  COMPILE_OPTIONS "$<$<CXX_COMPILER_ID:GNU>:-fno-tree-ter;-fno-tree-pre>")
