target_sources(komet_apps PRIVATE
  command.cpp
  flags.cpp
  genomics_metric.cpp
  labels.cpp
  postprocess.cpp
  preprocess.cpp
  printing.cpp)
