#pragma once

#include <komet/io/detail/table/table.hpp>

namespace komet::detail {

/// Refuses columns at either side that show themselves to be no values: row numbers, coordinates, years,
/// lengths, what follows the taxa, and a second measure of each sample.
void refuse_annotations(const Table& table);

}  // namespace komet::detail
