#pragma once

#include <optional>
#include <vector>

#include <komet/io/detail/files/csv_reader.hpp>
#include <komet/io/input.hpp>

namespace komet::detail {

struct TableTop {
  std::optional<CsvRow> header;
  Index comments = 0;  ///< The lines that were skipped as such.
};

/// Passes over titles and comments, and returns the header, if the table has one. Leaves `rows` on the first
/// row of data. Throws if there is none, or if the header could as well be data.
TableTop read_header(CsvReader& rows, const InputOptions& options, std::vector<InputNote>& notes);

/// Whether the header lacks the name of the column of labels, as R writes it.
bool is_one_short(const CsvRow& header, const CsvRow& first);

/// Whether half of the cells after the first are text. One is not enough: a row of data may have a slip in
/// it.
bool is_mostly_text(const CsvRow& row);

/// Below the header, a row that starts with `#` is a comment unless it is a whole row of `width` with
/// numbers.
bool is_comment(const CsvRow& row, Index width);

}  // namespace komet::detail
