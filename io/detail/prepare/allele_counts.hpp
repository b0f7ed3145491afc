#pragma once

#include <memory>

#include <komet/core/block_source.hpp>

namespace komet::detail {

/// The genotypes of vectors whose every cell is 0, 1 or 2 copies of allele 1, or NaN for a missing call.
std::unique_ptr<CallSource> call_allele_counts(std::unique_ptr<BlockSource<float>> counts, Index memory);

}  // namespace komet::detail
