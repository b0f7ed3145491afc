#pragma once

#include <memory>
#include <span>

#include <komet/core/block_source.hpp>

namespace komet::detail {

/// The same vectors, in which sample `s` is the source's sample `order[s]`. Its threads' work space stays
/// within `memory`, if that holds one thread's: 16 bytes a sample.
template <VectorElement Element>
std::unique_ptr<BlockSource<Element>> reorder_samples(std::unique_ptr<BlockSource<Element>> source,
                                                      std::span<const Index> order, Index memory);

}  // namespace komet::detail
