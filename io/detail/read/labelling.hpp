#pragma once

#include <memory>
#include <utility>

#include <komet/io/input.hpp>

// A reader gives labels as the file spells them, and only if they are needed. `records` may stay empty if
// nothing was skipped, and `ids` if the file has none: `complete_labels` does the rest.

namespace komet::detail {

inline bool needs_labels(const InputOptions& options) {
  const Filters& filters = options.filters;
  return options.with_labels || !filters.extract.empty() || !filters.exclude.empty() ||
         !filters.chromosomes.empty() || filters.snps_only;
}

inline bool needs_sample_names(const InputOptions& options) {
  return options.with_labels || options.filters != Filters() || !options.further_inputs.empty();
}

/// What `input` says of its vectors and samples, with another source of them.
template <VectorElement Element, VectorElement Before>
Input<Element> with_source(Input<Before>& input, std::unique_ptr<BlockSource<Element>> source) {
  return {std::move(source),        std::move(input.labels),   std::move(input.notes),
          std::move(input.samples), std::move(input.families), std::move(input.pedigrees),
          input.record_count};
}

}  // namespace komet::detail
