#pragma once

// What speaks for or against a column as the one with the names. How many of its cells match never does: a
// column of families, ages or row numbers can match more numeric names than the right one.

#include <vector>

#include <komet/io/detail/names/name_table.hpp>

namespace komet::detail {

struct ColumnFacts {
  Index column = 0;
  bool has_names = false;        ///< Some of its cells are names of the input.
  bool has_only_names = true;    ///< All are.
  bool has_only_numbers = true;  ///< Whole ones.
  bool counts_rows = true;       ///< They count up from 0 or 1.
  bool holds_codes = false;      ///< A quarter of its cells repeat one above, as names do not.
};

ColumnFacts facts_of(const NameTable& table, Index column, const Roster& roster);

/// The columns that have names, but for those that name the same as one before.
std::vector<ColumnFacts> columns_with_names(const NameTable& table, const Roster& roster);

/// Drops those that hold codes, unless all do.
void drop_codes(std::vector<ColumnFacts>& columns);

std::vector<Index> numbers_of(const std::vector<ColumnFacts>& columns);

/// Whether it is a lone name in a list whose other lines have more.
inline bool is_bare_name(const NameTable& table, const NameRow& row) {
  return table.is_list() && !table.has_header() && table.width > 1 && row.size() == 1;
}

/// 1 for a list whose rows R or pandas has numbered, and otherwise 0.
Index first_column_of(const NameTable& table);

}  // namespace komet::detail
