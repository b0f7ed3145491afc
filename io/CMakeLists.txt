komet_add_library(io
  format.cpp
  input.cpp
  process.cpp
  text.cpp
  detail/files/byte_store.cpp
  detail/files/csv_reader.cpp
  detail/files/file.cpp
  detail/files/file_version.cpp
  detail/files/gzip_reader.cpp
  detail/files/line_reader.cpp
  detail/files/turned_copy.cpp
  detail/join/cohort.cpp
  detail/join/input_list.cpp
  detail/join/joining.cpp
  detail/join/reordering.cpp
  detail/matrices/dense_matrix.cpp
  detail/matrices/hermitian.cpp
  detail/matrices/matrix_market.cpp
  detail/matrices/matrix_writer.cpp
  detail/names/column_facts.cpp
  detail/names/covariate_sheet.cpp
  detail/names/group_column.cpp
  detail/names/header_finder.cpp
  detail/names/matched_sheet.cpp
  detail/names/name_list.cpp
  detail/names/name_table.cpp
  detail/names/readings.cpp
  detail/names/roster.cpp
  detail/names/sample_columns.cpp
  detail/names/sample_sheet.cpp
  detail/output/destination.cpp
  detail/output/gzip.cpp
  detail/output/histogram_text.cpp
  detail/output/input_files.cpp
  detail/output/output_files.cpp
  detail/output/output_limit.cpp
  detail/output/renaming.cpp
  detail/output/result_writer.cpp
  detail/output/row_format.cpp
  detail/output/run_merge.cpp
  detail/output/sorter.cpp
  detail/output/text_writer.cpp
  detail/output/unfinished_file.cpp
  detail/pgen/plink2_text.cpp
  detail/prepare/allele_counts.cpp
  detail/prepare/depths.cpp
  detail/prepare/filtering.cpp
  detail/prepare/place_line.cpp
  detail/prepare/places.cpp
  detail/prepare/quantiles.cpp
  detail/prepare/rank_finder.cpp
  detail/prepare/sieve.cpp
  detail/prepare/subset.cpp
  detail/read/comet_input.cpp
  detail/read/held.cpp
  detail/read/label_file.cpp
  detail/read/matrix_market_lines.cpp
  detail/read/matrix_source.cpp
  detail/read/mtx.cpp
  detail/read/npy.cpp
  detail/read/packed_calls.cpp
  detail/read/plink.cpp
  detail/read/plink_text.cpp
  detail/read/sparse_entries.cpp
  detail/read/sparse_labels.cpp
  detail/read/sparse_source.cpp
  detail/read/table.cpp
  detail/read/table_cell.cpp
  detail/read/tped.cpp
  detail/read/tped_lines.cpp
  detail/read/unique_ids.cpp
  detail/results/named_table.cpp
  detail/results/ranked_input.cpp
  detail/results/ranking.cpp
  detail/results/ranking_file.cpp
  detail/results/ranking_options.cpp
  detail/results/result_text.cpp
  detail/store/chunk_reader.cpp
  detail/store/chunk_writer.cpp
  detail/store/encoding.cpp
  detail/store/manifest.cpp
  detail/store/store.cpp
  detail/store/store_folder.cpp
  detail/synthetic/comet_problem.cpp
  detail/synthetic/genotypes.cpp
  detail/synthetic/table.cpp
  detail/synthetic/vector_groups.cpp
  detail/synthetic/workloads.cpp
  detail/table/annotations.cpp
  detail/table/cells.cpp
  detail/table/column_advice.cpp
  detail/table/header.cpp
  detail/table/layout.cpp
  detail/table/measures.cpp
  detail/table/numbers.cpp
  detail/table/parser.cpp
  detail/table/preamble.cpp
  detail/table/producers.cpp
  detail/table/ranks.cpp
  detail/table/row_sieve.cpp
  detail/table/strays.cpp
  detail/table/table.cpp
  detail/table/totals.cpp
  detail/table/words.cpp
  detail/tasks.cpp
  detail/unicode.cpp
  detail/write/npy.cpp
  detail/write/plink.cpp
  read/comet_binary.cpp)
target_link_libraries(komet_io PUBLIC Komet::core
  PRIVATE fmt::fmt libcsv::libcsv PkgConfig::utf8proc ZLIB::ZLIB $<BUILD_INTERFACE:nlohmann_json::nlohmann_json>)

target_compile_definitions(komet_io PRIVATE ZLIB_CONST)

if(KOMET_WITH_HDF5)
  target_sources(komet_io PRIVATE detail/read/hdf5_file.cpp detail/read/hdf5_heap.cpp detail/read/hdf5_lzf.cpp
                                  detail/read/hdf5_tables.cpp)
  target_link_libraries(komet_io PRIVATE $<BUILD_INTERFACE:komet_hdf5> $<INSTALL_INTERFACE:PkgConfig::hdf5>)
else()
  target_sources(komet_io PRIVATE detail/read/hdf5_unavailable.cpp)
endif()

if(KOMET_WITH_PGENLIB)
  target_sources(komet_io PRIVATE detail/pgen/pgen.cpp detail/pgen/pgen_file.cpp detail/pgen/zstd_text.cpp)
  target_link_libraries(komet_io PRIVATE pgenlib::pgenlib PkgConfig::zstd)
  # No other file is to see pgenlib's macros.
  set_source_files_properties(detail/pgen/pgen_file.cpp PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON
    COMPILE_OPTIONS -isystem${KOMET_PGENLIB_PREFIX}/include COMPILE_DEFINITIONS IGNORE_BUNDLED_SIMDE)
else()
  target_sources(komet_io PRIVATE detail/read/pgen_unavailable.cpp)
endif()

if(KOMET_WITH_HTSLIB)
  target_sources(komet_io PRIVATE detail/read/bcf_records.cpp detail/read/hts_stream.cpp detail/read/vcf.cpp
                                  detail/read/vcf_calls.cpp detail/read/vcf_index.cpp detail/read/vcf_region.cpp
                                  detail/read/vcf_pieces.cpp detail/read/vcf_tally.cpp detail/read/vcf_text.cpp)
  target_link_libraries(komet_io PRIVATE PkgConfig::htslib)
else()
  target_sources(komet_io PRIVATE detail/read/vcf_unavailable.cpp)
endif()
