#pragma once

// The functions of <komet/analysis/pca.hpp>, for callers without Kokkos's headers.

#include <komet/analysis/detail/pca/matrices.hpp>

namespace komet::detail {

/// Beyond this departure, a streamed component may be made by the missing calls.
inline constexpr double doubtful_departure = 0.01;

PrincipalComponents components_of(const eigen::Device& device, const CallSource& source,
                                  const PcaSettings& settings);

PrincipalComponents coordinates_of(const eigen::Device& device, Index points, const PsSearch& search,
                                   const PcaSettings& settings);

}  // namespace komet::detail
