#pragma once

#include <filesystem>

#include <komet/core/record.hpp>
#include <komet/io/detail/results/run_labels.hpp>

namespace komet::detail {

/// Streams the rows of a text result to `sink`. Vectors, and each one's alleles, are numbered as they first
/// appear, so a record's `i` need not be below its `j`. `labels` has a record's vectors by the time `sink`
/// gets it. A record has its value, and its `df` and `q` if the rows do.
void read_result_text(const std::filesystem::path& path, RunLabels& labels, const ResultSink& sink);

}  // namespace komet::detail
