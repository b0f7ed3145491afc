#pragma once

#include <komet/analysis/detail/partition.hpp>
#include <komet/core/block_source.hpp>

namespace komet::detail {

/// The samples on those of their first 16 principal components that are ancestry: that stand above noise, and
/// that many variants share. There may be none.
///
/// It streams a few thousand variants, several times, and holds 16 numbers a sample. Its sums are in a
/// fixed order, so that every machine gives the same bits, which the eigensolver does not promise.
Points find_ancestry(const CallSource& genotypes);

}  // namespace komet::detail
