#pragma once

#include <span>
#include <string>
#include <vector>

#include <komet/io/detail/table/cells.hpp>
#include <komet/io/detail/table/layout.hpp>

namespace komet::detail {

/// A table that has been parsed.
struct Table {
  std::string file;
  TableLayout layout;
  Cells cells;
  Index record_count = 0;  ///< Its rows, with the dropped ones.

  // Each of these has one entry a row, or is empty if the table lacks it.

  std::vector<Index> records{};  ///< Its number from 0, dropped rows counted.
  std::vector<std::string> labels{};
  std::vector<std::string> levels{};
  std::vector<bool> is_vouched_row{};

  /// As the file has it; empty if it has none.
  [[nodiscard]] std::string_view name(Axis axis, Index line) const;

  /// For messages: `row 'gene 7'`.
  [[nodiscard]] std::string describe(Axis axis, Index line) const;

  /// Whether `--as-data` names it.
  [[nodiscard]] bool is_vouched(Axis axis, Index line) const;

  /// The end of a refusal: how to drop these lines, and how to keep them.
  [[nodiscard]] std::string way_out(Axis axis, std::span<const Index> lines) const;

  /// Leaves only these lines, which rise.
  void keep(Axis axis, std::span<const Index> lines, const InputOptions& options);
};

constexpr std::string_view noun_of(Axis axis) { return axis == Axis::rows ? "row" : "column"; }

/// What `--drop-row` and `--as-data` call a row: its label if that can be typed, or else its record number.
std::string row_handle(std::string_view label, Index record);

}  // namespace komet::detail
