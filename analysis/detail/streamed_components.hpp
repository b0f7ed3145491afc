#pragma once

#include <functional>
#include <span>
#include <vector>

#include <komet/analysis/detail/lanczos.hpp>
#include <komet/core/block_source.hpp>

namespace komet::detail {

/// The leading `count` eigenpairs of Z'Z / variants, or fewer if the rest are negligible. Z is that of
/// `StandardizedCalls`, so where no call is missing they are those of `komet pca`.
///
/// It holds no matrix of samples by samples, and any threads on any CPU give the same bits. It calls `heed`
/// between batches, on the calling thread; that may throw.
LeadingPairs stream_components(const CallSource& source, std::span<const Index> variants,
                               const std::vector<bool>& founders, Index count,
                               const std::function<void()>& heed);

}  // namespace komet::detail
