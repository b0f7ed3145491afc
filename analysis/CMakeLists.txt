komet_add_library(analysis
  carriers.cpp
  fdr.cpp
  network.cpp
  statistics.cpp
  strata.cpp
  detail/ancestry.cpp
  detail/bloc_text.cpp
  detail/call_products.cpp
  detail/carrier_table.cpp
  detail/distances.cpp
  detail/exports.cpp
  detail/fdr_text.cpp
  detail/jacobi.cpp
  detail/lanczos.cpp
  detail/markup.cpp
  detail/partition.cpp
  detail/rate_tables.cpp
  detail/report/bloc_drawings.cpp
  detail/report/charts.cpp
  detail/report/findings.cpp
  detail/report/genome_map.cpp
  detail/report/interactions.cpp
  detail/report/linkage_map.cpp
  detail/report/p_tail.cpp
  detail/report/page.cpp
  detail/report/quantile_plot.cpp
  detail/report/region.cpp
  detail/report/run_facts.cpp
  detail/report/svg.cpp
  detail/run_network.cpp
  detail/standardized_calls.cpp
  detail/streamed_components.cpp
  detail/tally.cpp)
target_link_libraries(komet_analysis PUBLIC Komet::io Komet::metrics PRIVATE fmt::fmt $<BUILD_INTERFACE:nlohmann_json::nlohmann_json>)

if(KOMET_WITH_EIGENSOLVER)
  target_sources(komet_analysis PRIVATE
    detail/pca/components.cpp
    detail/pca/distances.cpp
    detail/pca/plink_files.cpp
    detail/pca/relationships.cpp
    detail/pca/scatter_plot.cpp
    detail/pca/streamed.cpp)
  komet_add_kokkos_sources(analysis pca.cpp)
  target_link_libraries(komet_analysis PUBLIC Komet::eigen)
endif()
