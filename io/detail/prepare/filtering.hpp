#pragma once

#include <filesystem>

#include <komet/io/detail/opening.hpp>
#include <komet/io/detail/read/cell_rule.hpp>
#include <komet/io/input.hpp>

namespace komet::detail {

/// Throws `UsageError` for a filter that is out of range, or that means nothing for such cells.
void check_filters(const InputOptions& options, Format format, Meaning meaning);

/// For uses in which the vectors may be people as well as taxa: `--min-prevalence` with `--transpose` could
/// mean either, and is a `UsageError`.
void refuse_unclear_prevalence(const InputOptions& options);

/// What a reader gave, filtered and with its labels complete. The data is read here only for the filters that
/// go by it: once for those on samples, and once for those on vectors, each time a share by each of the crew.
/// A source of numbers gets its `depths`, which go by all the vectors, kept or not.
template <VectorElement Element>
Input<Element> apply_filters(Input<Element> input, const std::filesystem::path& path, Format format,
                             const InputOptions& options, Opening& opening);

/// Whether any filter may drop a sample.
bool filters_samples(const InputOptions& options);

}  // namespace komet::detail
