komet_add_library(run
  dataset.cpp
  run.cpp
  store.cpp
  detail/adjustment.cpp
  detail/budget.cpp
  detail/case_status.cpp
  detail/chosen_rows.cpp
  detail/comet/genomics_metric.cpp
  detail/comet/labels.cpp
  detail/comet/postprocess.cpp
  detail/comet/preprocess.cpp
  detail/fdr_words.cpp
  detail/files.cpp
  detail/interactions.cpp
  detail/json_report.cpp
  detail/look_ahead.cpp
  detail/matrix_run.cpp
  detail/memory_needs.cpp
  detail/open_dataset.cpp
  detail/pair_filters.cpp
  detail/search_run.cpp
  detail/shared_store.cpp
  detail/shuffles.cpp
  detail/store_run.cpp
  detail/text_run.cpp
  detail/watcher.cpp
  tools/carriers.cpp
  tools/convert.cpp
  tools/distances.cpp
  tools/generate.cpp
  tools/network.cpp
  tools/plan.cpp
  tools/report.cpp
  tools/view.cpp)
target_link_libraries(komet_run PUBLIC Komet::analysis PRIVATE fmt::fmt $<BUILD_INTERFACE:nlohmann_json::nlohmann_json>)
target_compile_definitions(komet_run PRIVATE KOMET_VERSION="${PROJECT_VERSION}")

if(KOMET_WITH_EIGENSOLVER)
  target_sources(komet_run PRIVATE tools/eig.cpp tools/pca.cpp)
endif()
