#pragma once

#include <functional>
#include <span>
#include <vector>

#include <komet/core/block_source.hpp>

namespace komet::detail {

struct StreamedComponents {
  std::vector<double> values;  ///< The eigenvalues, largest first.
  /// For each value, a unit vector of samples, whose entry of greatest magnitude is positive.
  std::vector<std::vector<double>> scores;
  double residual = 0;  ///< The largest |Ax - vx| / v, by a product with the scores as they are returned.
  Index passes = 0;     ///< Over the calls.
  Index variants = 0;   ///< What Z'Z was divided by. As in `komet pca`, those that do not vary count.
};

/// The residual that is sought. A greater one means that the passes ran out.
inline constexpr double component_tolerance = 1e-6;

/// The leading `count` eigenpairs of A = Z'Z / variants, or fewer if the rest are negligible. Z is that of
/// `StandardizedCalls`, so where no call is missing they are those of `komet pca`.
///
/// It holds no matrix of samples by samples, and any threads on any CPU give the same bits. It calls `heed`
/// between batches, on the calling thread; that may throw.
StreamedComponents stream_components(const CallSource& source, std::span<const Index> variants,
                                     const std::vector<bool>& founders, Index count,
                                     const std::function<void()>& heed);

}  // namespace komet::detail
