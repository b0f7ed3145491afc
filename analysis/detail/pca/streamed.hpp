#pragma once

#include <optional>

#include <komet/analysis/pca_settings.hpp>
#include <komet/core/block_source.hpp>

namespace komet::detail {

/// The components without the matrix, or fewer if the rest are negligible. Collective; `settings.memory` must
/// be set. `patience` is that of `leading_eigenpairs`.
PrincipalComponents streamed_components_of(const CallSource& source, const PcaSettings& settings,
                                           std::optional<Index> patience);

/// About as many as it takes if some of the components are noise.
constexpr Index usual_passes(Index components) { return 60 + 4 * components; }

}  // namespace komet::detail
