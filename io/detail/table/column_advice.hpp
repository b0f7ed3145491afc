#pragma once

#include <span>
#include <string>

#include <komet/io/detail/table/layout.hpp>

namespace komet::detail {

/// Whole rows of a table.
using SomeRows = std::span<const CsvRow* const>;

/// Whether the column has more text than numbers in them.
bool holds_text(SomeRows rows, Index column, const InputOptions& options);

/// Whether its name says that it holds labels or annotations, and no option says otherwise.
bool is_named_stray(const TableLayout& layout, Index column, const InputOptions& options);

/// The options that leave only values, given that `culprit` holds none. Values stand together, so a column of
/// text or annotations also casts doubt on the numbers that it parts from the rest.
std::string column_advice(const TableLayout& layout, SomeRows rows, Index culprit,
                          const InputOptions& options);

}  // namespace komet::detail
