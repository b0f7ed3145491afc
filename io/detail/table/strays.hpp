#pragma once

// Refusals of rows and columns that stray among the values. Each reads on, to advise on all of them at once.

#include <komet/io/detail/table/layout.hpp>

namespace komet::detail {

/// A row that does not fit its table.
struct StrayRow {
  const CsvRow& row;
  std::string handle;  ///< For `--drop-row`.
  bool is_first = false;
};

/// Refuses the files that look like tables of samples until their `first` row.
void refuse_lookalikes(const std::string& file, const TableLayout& layout, const CsvRow& first,
                       const InputOptions& options);

/// Refuses columns whose names say that they hold labels or annotations, which would pass for values.
void refuse_named_strays(CsvReader& rows, const TableLayout& layout, const InputOptions& options);

/// Refuses columns that hold text in the next rows. Call it where a cell is missing, as many of theirs are.
void refuse_text_ahead(CsvReader& rows, const TableLayout& layout, const InputOptions& options);

/// For a cell of `column` that is no number: a slip, a column of text or a row of text.
[[noreturn]] void refuse_text(CsvReader& rows, const TableLayout& layout, const InputOptions& options,
                              const StrayRow& stray, Index column);

/// For a row with too few or too many cells.
[[noreturn]] void refuse_width(CsvReader& rows, const TableLayout& layout, const StrayRow& stray);

/// `in.csv: line 4, row 'y', column 'b': '2x'`.
std::string cell_text(const std::string& file, const TableLayout& layout, const StrayRow& stray,
                      Index column);

}  // namespace komet::detail
