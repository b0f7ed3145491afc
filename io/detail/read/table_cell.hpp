#pragma once

#include <optional>
#include <string_view>

namespace komet::detail {

/// The number in a cell, NaN if the cell is empty or says NA, and nothing if it holds other text.
std::optional<double> parse_cell(std::string_view cell, bool decimal_comma);

}  // namespace komet::detail
