target_sources(komet_io PRIVATE markup.cpp named_table.cpp result_text.cpp sample_sheet.cpp)
