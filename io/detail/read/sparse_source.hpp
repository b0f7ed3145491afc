#pragma once

#include <filesystem>
#include <functional>
#include <memory>
#include <string>
#include <vector>

#include <komet/io/detail/read/matrix_source.hpp>
#include <komet/io/detail/read/sparse_entries.hpp>

// A sparse table is read once, as it is opened, and is kept as packed entries in the vectors' order. Only the
// blocks that are asked for are made dense. Repeated entries are summed. A cell that `rule` does not admit is
// an `Error` at once.

namespace komet::detail {

struct NumberList {
  std::unique_ptr<ByteSource> bytes;
  CellType type;
  Index count = 0;
};

/// Compressed by rows (CSR) or by columns (CSC). Each such line has the entries from its start up to the next
/// line's, in any order.
struct SparseMatrix {
  std::string name;  ///< For messages.
  Index rows = 0;
  Index columns = 0;
  bool by_columns = false;
  NumberList starts;  ///< SciPy's `indptr`.
  NumberList places;  ///< Its `indices`.
  NumberList values;  ///< Its `data`.
  /// The bytes of packed entries to hold, and where the rest goes.
  Index spare_memory = 0;
  std::filesystem::path scratch_folder{};
};

/// The rows as vectors or, with `transpose`, the columns. Each list is read from start to end, on the calling
/// thread, and is not needed afterwards. `kept_rows` is as in `SparseFrame`.
template <class Real>
std::unique_ptr<BlockSource<Real>> read_sparse(SparseMatrix matrix, bool transpose, const CellRule& rule,
                                               std::vector<bool> kept_rows = {});

/// All that there is to a sparse table but its entries.
struct SparseFrame {
  std::string name;
  Index rows = 0;
  Index columns = 0;
  bool transpose = false;
  Index spare_memory = 0;
  std::filesystem::path scratch_folder{};
  std::vector<bool> kept_rows{};  ///< Empty for all.
  bool sums_in_single = false;    ///< As SciPy sums the repeated entries of an array of floats.

  [[nodiscard]] Index vectors() const { return transpose ? columns : rows; }
  [[nodiscard]] Index samples() const { return transpose ? rows : columns; }

  [[nodiscard]] SparseEntry entry(Index row, Index column, double value) const {
    return {static_cast<std::uint32_t>(transpose ? column : row),
            static_cast<std::uint32_t>(transpose ? row : column), value};
  }
};

/// Appends some entries, which lie within the frame, and returns true; or returns false at the end.
using EntrySupply = std::function<bool(std::vector<SparseEntry>&)>;

/// The source of any entries. With `by_vector`, each call of `supply` gives the next vector's, which saves
/// sorting them.
template <class Real>
std::unique_ptr<BlockSource<Real>> read_entries(SparseFrame frame, const EntrySupply& supply, bool by_vector,
                                                const CellRule& rule);

}  // namespace komet::detail
