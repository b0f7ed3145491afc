#pragma once

#include <komet/core/index.hpp>

namespace komet::detail {

/// A panel has a term of so many vectors side by side, and then their next term.
inline constexpr Index panel_vectors = 16;
inline constexpr int panel_product_rows = 4;

/// On the host, writes the dot products of so many consecutive vectors of one panel with all of another, row
/// after row. Their last bits may differ between CPUs.
void multiply_panels(const float* rows, const float* columns, Index terms, float* sums);

}  // namespace komet::detail
