#pragma once

#include <functional>
#include <string>

#include <komet/core/index.hpp>
#include <komet/io/detail/files/file.hpp>

namespace komet::detail {

/// Near copies are planted at the start of every group of this many vectors, and never across groups.
inline constexpr Index vectors_per_group = 50;

/// Writes, in order, the bytes that `append_group` makes for each group of `vectors` vectors. A few groups
/// are made at a time, side by side.
void write_groups(Index vectors, File& file, const std::function<void(Range, std::string&)>& append_group);

}  // namespace komet::detail
