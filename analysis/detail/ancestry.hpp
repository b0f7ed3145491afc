#pragma once

#include <komet/analysis/detail/partition.hpp>
#include <komet/core/block_source.hpp>

namespace komet::detail {

/// The samples on those of their first 16 principal components that are ancestry: one half of the genome
/// gives them, and the other bears them out. There may be none. Strata by any other component, such as one of
/// linked neighbours, would hide those links and make false ones.
///
/// It streams a few thousand variants, several times, and holds 16 numbers a sample. Its sums are in a
/// fixed order, so that every machine gives the same bits, which the eigensolver does not promise.
Points find_ancestry(const CallSource& genotypes);

}  // namespace komet::detail
