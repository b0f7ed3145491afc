#pragma once

#include <vector>

#include <komet/io/detail/table/table.hpp>

namespace komet::detail {

/// Where lines nest, as a genus lies within its family, each read is in the table several times. This keeps
/// the lines of one rank: that of `--rank`, or the producer's usual one. With neither, it refuses the table.
void choose_rank(Table& table, const InputOptions& options, std::vector<InputNote>& notes);

}  // namespace komet::detail
