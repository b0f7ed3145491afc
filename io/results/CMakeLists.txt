target_sources(komet_io PRIVATE named_table.cpp ranking.cpp ranking_file.cpp result_text.cpp)
