#pragma once

// A table that lies in the caller's memory. It is read where it lies, so that memory must stay as it is for
// as long as the input or the dataset is in use.

#include <string>
#include <variant>
#include <vector>

#include <komet/core/index.hpp>

namespace komet {

/// Numbers of one type. They need not be aligned.
struct HeldNumbers {
  const void* first = nullptr;
  /// As NumPy spells it: `f`, `i` or `u` and the size in bytes, or `b1` for bool. A `<` or `>` before that
  /// gives the order of the bytes, which is otherwise this machine's.
  std::string type = "f8";
};

struct DenseCells {
  HeldNumbers values{};
  Index row_step = 0;  ///< The bytes from one row to the next. Either step may be negative.
  Index column_step = 0;
};

/// Compressed by rows (CSR) or by columns (CSC). Each such line has the entries from its start up to the next
/// line's, in any order. Repeated entries are summed.
struct SparseCells {
  bool by_columns = false;
  Index entries = 0;
  HeldNumbers starts{};  ///< One more than there are lines.
  HeldNumbers places{};  ///< Of each entry in its line.
  HeldNumbers values{};
};

/// What `InputOptions::held` points to. Give it with `Format::held`. As in a .npy array, NaN is a missing
/// cell.
struct HeldTable {
  Index rows = 0;
  Index columns = 0;
  std::variant<DenseCells, SparseCells> cells{};
  std::vector<std::string> row_names{};  ///< Empty, or one for each.
  std::vector<std::string> column_names{};
};

}  // namespace komet
