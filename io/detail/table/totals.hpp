#pragma once

#include <komet/io/detail/table/table.hpp>

namespace komet::detail {

/// Refuses lines that are the sum or the mean of others, in more digits than chance would give, or that are
/// called a total. Such a line distorts every value.
void refuse_totals(const Table& table, Axis axis);

}  // namespace komet::detail
