#pragma once

#include <optional>
#include <vector>

#include <komet/io/detail/files/line_reader.hpp>
#include <komet/io/input.hpp>

namespace komet::detail {

/// What the lines that GEO and the GCT format put above a table say of it.
struct Preamble {
  /// The second line of a GCT file.
  struct Sizes {
    Index rows = 0;
    Index columns = 0;
    Index annotation_columns = 1;  ///< They stand between the label and the values.
    Index annotation_rows = 0;     ///< They stand between the header and the values.
  };

  char delimiter = '\t';
  bool is_geo = false;  ///< Then the table has a line that ends it.
  std::optional<Sizes> sizes;
};

/// Passes over such lines, and those of `--skip-lines`. They need not be rows of cells.
Preamble read_preamble(LineReader& lines, const InputOptions& options, std::vector<InputNote>& notes);

/// Whether the cell is the line that ends a table of GEO's.
inline bool ends_table(std::string_view cell) {
  return cell.starts_with('!') && cell.ends_with("_table_end");
}

}  // namespace komet::detail
