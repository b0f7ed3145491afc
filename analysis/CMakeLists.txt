komet_add_library(analysis
  carriers.cpp
  fdr.cpp
  network.cpp
  statistics.cpp
  detail/bloc_text.cpp
  detail/carrier_table.cpp
  detail/exports.cpp
  detail/fdr_text.cpp
  detail/markup.cpp
  detail/run_network.cpp
  report/bloc_drawings.cpp
  report/charts.cpp
  report/findings.cpp
  report/genome_map.cpp
  report/page.cpp
  report/run_facts.cpp
  report/svg.cpp)
target_link_libraries(komet_analysis PUBLIC Komet::io Komet::metrics PRIVATE fmt::fmt $<BUILD_INTERFACE:nlohmann_json::nlohmann_json>)

if(KOMET_WITH_EIGENSOLVER)
  add_subdirectory(pca)
endif()
